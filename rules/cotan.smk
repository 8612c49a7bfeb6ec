include: "cotan_inputs.smk"


SECTIONS.extend(expand("results/{dataset}/figures/{part}", dataset=DATASETS, part=["cleaning", "cotan"]))
COEX_MATRIX = ["results/{dataset}/cotan/coex.h5"] if COTAN["full_matrix"] else []


rule fit_cotan:
    """Clean a dataset and fit COTAN's model."""
    input:
        counts=rules.read_counts.output.counts,
        checked=GENES_CHECKED,
    output:
        model="work/{dataset}/cotan/model.npz",
        model_summary="work/{dataset}/cotan/model.json",
        var="work/{dataset}/cotan/var.tsv",
        cells="results/{dataset}/cotan/cells.tsv",
        dropped="results/{dataset}/cotan/dropped_genes.tsv",
    log:
        "logs/{dataset}/fit_cotan.log",
    benchmark:
        "benchmarks/{dataset}/fit_cotan.tsv"
    conda:
        "../envs/coexact.yaml"
    threads: cores(2, per_input_mb=0.02)
    resources:
        mem_mb=memory(800, 3),
        runtime=minutes(10, 10),
    params:
        cuts=cotan_cuts,
        efficiency=cotan_efficiency,
        code=code_of("fit_cotan.py"),
    script:
        "../scripts/fit_cotan.py"


rule scan_pairs:
    """Test one shard of a dataset's genes against all its genes."""
    input:
        model=rules.fit_cotan.output.model,
        model_summary=rules.fit_cotan.output.model_summary,
    output:
        shard="work/{dataset}/cotan/shards/{shard}_of_{shards}.npz",
    log:
        "logs/{dataset}/scan_pairs/{shard}_of_{shards}.log",
    benchmark:
        "benchmarks/{dataset}/scan_pairs/{shard}_of_{shards}.tsv"
    conda:
        "../envs/coexact.yaml"
    threads: cores(8, per_input_mb=0.2)
    resources:
        mem_mb=memory(1000, 3),
        runtime=minutes(10, 30),
    params:
        fdr=COTAN["fdr"],
        max_edges=int(COTAN["max_edges"]),
        code=code_of("scan_pairs.py"),
    script:
        "../scripts/scan_pairs.py"


rule gather_cotan:
    """Join the shards into the edges, with the FDR over all pairs, and the genes' estimates."""
    input:
        model=rules.fit_cotan.output.model,
        model_summary=rules.fit_cotan.output.model_summary,
        var=rules.fit_cotan.output.var,
        shards=expand(
            rules.scan_pairs.output.shard,
            shard=range(int(COTAN["shards"])),
            shards=int(COTAN["shards"]),
            allow_missing=True,
        ),
    output:
        estimates="work/{dataset}/cotan/estimates.tsv",
        edges="results/{dataset}/cotan/edges.tsv.gz",
        summary="results/{dataset}/cotan/summary.json",
    log:
        "logs/{dataset}/gather_cotan.log",
    benchmark:
        "benchmarks/{dataset}/gather_cotan.tsv"
    conda:
        "../envs/coexact.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000, 4),
        runtime=minutes(10, 10),
    params:
        fdr=COTAN["fdr"],
        max_edges=int(COTAN["max_edges"]),
        code=code_of("gather_cotan.py"),
    script:
        "../scripts/gather_cotan.py"


rule tabulate_genes:
    """Write the table of genes: the estimates, and with markers also LDI and the gene clusters."""
    input:
        model=rules.fit_cotan.output.model,
        model_summary=rules.fit_cotan.output.model_summary,
        var=rules.fit_cotan.output.var,
        estimates=rules.gather_cotan.output.estimates,
    output:
        genes="results/{dataset}/cotan/genes.tsv",
    log:
        "logs/{dataset}/tabulate_genes.log",
    conda:
        "../envs/coexact.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000, 4),
        runtime=minutes(10, 10),
    params:
        space=cotan_space,
        code=code_of("tabulate_genes.py"),
    script:
        "../scripts/tabulate_genes.py"


rule require_cotan:
    """Stop if COTAN, which was asked for by name, had to be left out."""
    input:
        summaries=expand(rules.fit_cotan.output.model_summary, dataset=DATASETS),
    output:
        done="work/cotan_required.txt",
    log:
        "logs/require_cotan.log",
    localrule: True
    conda:
        "../envs/coexact.yaml"
    threads: 1
    resources:
        mem_mb=memory(500),
        runtime=minutes(5),
    params:
        datasets=list(DATASETS),
        code=code_of("require_cotan.py"),
    script:
        "../scripts/require_cotan.py"


rule write_coex_matrix:
    """Write the COEX of all pairs of a dataset's genes."""
    input:
        model=rules.fit_cotan.output.model,
        model_summary=rules.fit_cotan.output.model_summary,
        var=rules.fit_cotan.output.var,
    output:
        matrix="results/{dataset}/cotan/coex.h5",
    log:
        "logs/{dataset}/write_coex_matrix.log",
    benchmark:
        "benchmarks/{dataset}/write_coex_matrix.tsv"
    conda:
        "../envs/coexact.yaml"
    threads: cores(4, per_input_mb=1)
    resources:
        mem_mb=memory(1500, 3),
        runtime=minutes(20, 60),
    params:
        code=code_of("write_coex_matrix.py"),
    script:
        "../scripts/write_coex_matrix.py"


rule inspect_cleaning:
    """Tabulate the components and groups of each cleaning round."""
    input:
        counts=rules.read_counts.output.counts,
        model_summary=rules.fit_cotan.output.model_summary,
    output:
        cells="results/{dataset}/cotan/cleaning_cells.tsv.gz",
        genes="results/{dataset}/cotan/cleaning_genes.tsv",
    log:
        "logs/{dataset}/inspect_cleaning.log",
    benchmark:
        "benchmarks/{dataset}/inspect_cleaning.tsv"
    conda:
        "../envs/coexact.yaml"
    threads: 1
    resources:
        mem_mb=memory(800, 3),
        runtime=minutes(10, 20),
    params:
        code=code_of("inspect_cleaning.py"),
    script:
        "../scripts/inspect_cleaning.py"


rule check_null:
    """Count what the tests find in a null made from a dataset."""
    input:
        model=rules.fit_cotan.output.model,
        model_summary=rules.fit_cotan.output.model_summary,
        cells=rules.fit_cotan.output.cells,
    output:
        table="results/{dataset}/cotan/null_check.tsv",
    log:
        "logs/{dataset}/check_null.log",
    benchmark:
        "benchmarks/{dataset}/check_null.tsv"
    conda:
        "../envs/coexact.yaml"
    threads: cores(2, per_input_mb=0.1)
    resources:
        mem_mb=memory(1000, 2),
        runtime=minutes(10, 20),
    params:
        fdr=COTAN["fdr"],
        seed=int(COTAN["seed"]),
        code=code_of("check_null.py"),
    script:
        "../scripts/check_null.py"


rule draw_cotan:
    """Report a dataset's cleaning rounds, model, GDI, edges and null check."""
    input:
        summary=rules.gather_cotan.output.summary,
        genes=rules.tabulate_genes.output.genes,
        edges=rules.gather_cotan.output.edges,
        cells=rules.fit_cotan.output.cells,
        dropped=rules.fit_cotan.output.dropped,
        round_cells=rules.inspect_cleaning.output.cells,
        round_genes=rules.inspect_cleaning.output.genes,
        null=rules.check_null.output.table,
        matrix=COEX_MATRIX,
    output:
        cleaning=section("results/{dataset}/figures/cleaning", "COTAN"),
        folder=section("results/{dataset}/figures/cotan", "COTAN"),
    log:
        "logs/{dataset}/draw_cotan.log",
    conda:
        "../envs/coexact.yaml"
    threads: 1
    resources:
        mem_mb=memory(1500),
        runtime=minutes(10),
    params:
        code=code_of("draw_cotan.py"),
    script:
        "../scripts/draw_cotan.py"
