include: "coactivity_inputs.smk"


rule find_markers:
    """Test every gene's activity between mature and immature cells, in each dataset and merged."""
    input:
        **COACTIVATION["reference"],
        ternary=expand("results/{dataset}/ternary.h5ad", dataset=MARKER_DATASETS),
    output:
        markers=expand("results/{name}/coactivation/markers.tsv", name=MARKER_ANALYSES),
        merged_only="results/combined/coactivation/merged_only.tsv",
        analyses="results/combined/coactivation/analyses.tsv",
        cells="results/combined/coactivation/cells.tsv",
        summary="results/combined/coactivation/summary.json",
    log:
        "logs/combined/find_markers.log",
    benchmark:
        "benchmarks/combined/find_markers.tsv"
    conda:
        "../envs/coexact.yaml"
    threads: cores(4, per_input_mb=0.02)
    resources:
        mem_mb=memory(1000, 1),
        runtime=minutes(10, 5),
    params:
        datasets=MARKER_DATASETS,
        analyses=MARKER_ANALYSES,
        markers=MARKERS,
        settings={key: COACTIVATION[key] for key in ("test", "alpha", "bonferroni_genes")},
        code=code_of("find_markers.py"),
    script:
        "../scripts/find_markers.py"


rule count_coactivation:
    """Count the cells in which each pair of the chosen genes is active."""
    input:
        ternary=expand("results/{dataset}/ternary.h5ad", dataset=MARKER_DATASETS),
    output:
        pairs="results/combined/coactivation/pairs.tsv",
        summary="results/combined/coactivation/pairs.json",
    log:
        "logs/combined/count_coactivation.log",
    conda:
        "../envs/coexact.yaml"
    threads: 1
    resources:
        mem_mb=memory(1500, 1),
        runtime=minutes(10, 2),
    params:
        datasets=MARKER_DATASETS,
        genes=COACTIVATION.get("genes"),
        code=code_of("count_coactivation.py"),
    script:
        "../scripts/count_coactivation.py"


rule select_gene_set:
    """List the networks' genes, from a file and from a search of the Gene Ontology."""
    input:
        **(GO_FILES if "go_search" in NETWORKS["gene_set"] else {}),
        file=NETWORKS["gene_set"].get("file", []),
    output:
        genes="results/combined/gene_set/genes.tsv",
        terms="results/combined/gene_set/go_terms.tsv",
    log:
        "logs/combined/select_gene_set.log",
    priority: 50  # a fault in the list should stop the run before its long work
    conda:
        "../envs/coexact.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    params:
        search=NETWORKS["gene_set"].get("go_search"),
        code=code_of("select_gene_set.py"),
    script:
        "../scripts/select_gene_set.py"


rule build_networks:
    """Describe every cell's uniqueness network at each threshold, and export the chosen ones."""
    input:
        ternary=expand("results/{dataset}/ternary.h5ad", dataset=NETWORK_DATASETS),
        gene_set=rules.select_gene_set.output.genes if NETWORKS["gene_set"] else [],
    output:
        cells="results/combined/networks/cells.tsv",
        cells_by_threshold="results/combined/networks/cells_by_threshold.tsv.gz",
        sweep="results/combined/networks/sweep.tsv",
        gallery="results/combined/networks/gallery.tsv.gz",
        genes="results/combined/networks/genes.tsv",
        summary="results/combined/networks/summary.json",
        graphml=directory("results/combined/networks/graphml"),
    log:
        "logs/combined/build_networks.log",
    benchmark:
        "benchmarks/combined/build_networks.tsv"
    conda:
        "../envs/coexact.yaml"
    threads: cores(8, per_input_mb=0.1)
    resources:
        mem_mb=memory(1200, 1),
        runtime=minutes(10, 10),
    params:
        datasets=NETWORK_DATASETS,
        markers=MARKERS,
        cells=NETWORKS["cells"],
        settings={key: NETWORKS[key] for key in ("threshold", "sweep", "min_nodes", "test", "gallery")},
        code=code_of("build_networks.py"),
    script:
        "../scripts/build_networks.py"


rule compare_datasets:
    """Compare the datasets by PCA, clustering and nearest neighbours, in activity and in log2CPM."""
    input:
        ternary=expand("results/{dataset}/ternary.h5ad", dataset=NETWORK_DATASETS),
        gene_set=rules.select_gene_set.output.genes if NETWORKS["gene_set"] else [],
    output:
        cells="results/combined/comparability/cells.tsv",
        pca="results/combined/comparability/pca.tsv",
        knn="results/combined/comparability/knn.tsv",
        heatmap="results/combined/comparability/heatmap.tsv.gz",
        tree="results/combined/comparability/tree.tsv",
        summary="results/combined/comparability/summary.json",
    log:
        "logs/combined/compare_datasets.log",
    benchmark:
        "benchmarks/combined/compare_datasets.tsv"
    conda:
        "../envs/coexact.yaml"
    threads: 1
    resources:
        mem_mb=memory(1200, 1),
        runtime=minutes(10, 2),
    params:
        datasets=NETWORK_DATASETS,
        code=code_of("compare_datasets.py"),
    script:
        "../scripts/compare_datasets.py"


rule draw_coactivation:
    """Draw the markers and the coactivation counts."""
    input:
        unpack(coactivation_files),
    output:
        folder=section("results/combined/figures/coactivation", "Coactivation"),
    log:
        "logs/combined/draw_coactivation.log",
    conda:
        "../envs/coexact.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000, 10),
        runtime=minutes(10),
    params:
        analyses=MARKER_ANALYSES,
        code=code_of("draw_coactivation.py"),
    script:
        "../scripts/draw_coactivation.py"


rule draw_networks:
    """Draw the comparison of datasets and the uniqueness networks."""
    input:
        **prefixed("comparability", rules.compare_datasets.output),
        **prefixed("networks", rules.build_networks.output),
    output:
        comparability=section("results/combined/figures/comparability", "Comparability"),
        networks=section("results/combined/figures/networks", "Networks"),
    log:
        "logs/combined/draw_networks.log",
    conda:
        "../envs/coexact.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000, 10),
        runtime=minutes(10),
    params:
        has_markers=bool(MARKERS),
        code=code_of("draw_networks.py"),
    script:
        "../scripts/draw_networks.py"


SECTIONS.extend(
    [
        rules.draw_networks.output.comparability,
        rules.draw_coactivation.output.folder,
        rules.draw_networks.output.networks,
    ]
)
