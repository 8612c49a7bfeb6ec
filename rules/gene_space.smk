include: "gene_space_inputs.smk"


GENE_SETS = "work/gene_sets.json"
GENE_SPACE = config["gene_space"]
SECTIONS.extend(expand("results/{dataset}/figures/gene_space", dataset=DATASETS))


rule gather_gene_sets:
    """Read the gene sets of the GMT files and the Gene Ontology."""
    input:
        **(GO_FILES if config["gene_sets"]["gene_ontology"] else {}),
        gmt=list(map(local_file, config["gene_sets"]["gmt"])),
    output:
        sets=GENE_SETS,
    log:
        "logs/gather_gene_sets.log",
    conda:
        "../envs/coexact.yaml"
    threads: 1
    resources:
        mem_mb=memory(2000),
        runtime=minutes(10),
    params:
        code=code_of("gather_gene_sets.py"),
    script:
        "../scripts/gather_gene_sets.py"


rule cluster_genes:
    """Cluster the genes in the markers' co-expression space, map them, and score their stability."""
    input:
        **cotan_fit(),
    output:
        genes="results/{dataset}/gene_space/genes.tsv",
        space="results/{dataset}/gene_space/space.tsv.gz",
        tree="results/{dataset}/gene_space/tree.tsv",
        summary="work/{dataset}/gene_space/clusters.json",
    log:
        "logs/{dataset}/cluster_genes.log",
    benchmark:
        "benchmarks/{dataset}/cluster_genes.tsv"
    conda:
        "../envs/coexact.yaml"
    threads: cores(4, per_input_mb=1)
    resources:
        mem_mb=memory(1000, 14),
        runtime=minutes(20, 60),
    params:
        clusters=cotan_space,
        settings={key: GENE_SPACE[key] for key in ("resamples", "tsne_iterations", "seed")},
        code=code_of("cluster_genes.py"),
    script:
        "../scripts/cluster_genes.py"


rule find_modules:
    """Find gene modules without markers, and score their genes' stability."""
    input:
        **cotan_fit(),
        estimates=rules.gather_cotan.output.estimates,
        edges=rules.gather_cotan.output.edges,
    output:
        modules="results/{dataset}/gene_space/modules.tsv",
    log:
        "logs/{dataset}/find_modules.log",
    benchmark:
        "benchmarks/{dataset}/find_modules.tsv"
    conda:
        "../envs/coexact.yaml"
    threads: cores(4, per_input_mb=0.5)
    resources:
        mem_mb=memory(1500, 4),
        runtime=minutes(20, 60),
    params:
        settings={key: GENE_SPACE[key] for key in ("module_resolution", "resamples", "seed")},
        code=code_of("find_modules.py"),
    script:
        "../scripts/find_modules.py"


rule draw_gene_space:
    """Test gene clusters and modules against the gene sets, and draw them and the heatmaps."""
    input:
        unpack(lambda wildcards: cluster_files(wildcards.dataset)),
        **cotan_fit(),
        modules=rules.find_modules.output.modules,
        gene_sets=GENE_SETS,
    output:
        folder=section("results/{dataset}/figures/gene_space", "Gene clusters and modules"),
        gene_sets="results/{dataset}/gene_space/over_representation.tsv",
    log:
        "logs/{dataset}/draw_gene_space.log",
    conda:
        "../envs/coexact.yaml"
    threads: 1
    resources:
        mem_mb=memory(1500, 2),
        runtime=minutes(20),
    params:
        heatmaps=lambda wildcards: cotan_settings(wildcards.dataset).get("heatmaps", {}),
        resamples=GENE_SPACE["resamples"],
        resolution=GENE_SPACE["module_resolution"],
        code=code_of("draw_gene_space.py"),
    script:
        "../scripts/draw_gene_space.py"
