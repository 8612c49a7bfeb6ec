include: "populations_inputs.smk"


SECTIONS.extend(expand("results/{dataset}/figures/populations", dataset=DATASETS))


rule read_labels:
    """Check a dataset's label columns, and list each cell's groups."""
    input:
        counts=rules.read_counts.output.counts,
    output:
        labels="work/{dataset}/populations/labels.tsv",
    log:
        "logs/{dataset}/read_labels.log",
    priority: 1  # a misspelt column stops the run before the long jobs start
    conda:
        "../envs/coexact.yaml"
    threads: 1
    resources:
        mem_mb=memory(800),
        runtime=minutes(5),
    params:
        columns=label_columns,
        code=code_of("read_labels.py"),
    script:
        "../scripts/read_labels.py"


rule find_populations:
    """Split a dataset's cells into populations, and lay out their UMAP."""
    input:
        counts=rules.read_counts.output.counts,
        model=rules.fit_cotan.output.model,
        model_summary=rules.fit_cotan.output.model_summary,
    output:
        cells="results/{dataset}/populations/cells.tsv",
        summary="work/{dataset}/populations/summary.json",
    log:
        "logs/{dataset}/find_populations.log",
    benchmark:
        "benchmarks/{dataset}/find_populations.tsv"
    conda:
        "../envs/coexact.yaml"
    threads: cores(4, per_input_mb=0.1)
    resources:
        mem_mb=memory(1500, 2),
        runtime=minutes(20, 60),
    params:
        settings={
            "resolution": POPULATIONS["resolution"],
            "min_cells": int(POPULATIONS["min_cells"]),
            "gdi_threshold": POPULATIONS["gdi_threshold"],
            "merge_by": POPULATIONS["merge_by"],
            "seed": int(POPULATIONS["seed"]),
        },
        code=code_of("find_populations.py"),
    script:
        "../scripts/find_populations.py"


rule compare_groups:
    """Test each population and labelled group for uniformity, and find its markers and gene sets."""
    input:
        counts=rules.read_counts.output.counts,
        model=rules.fit_cotan.output.model,
        model_summary=rules.fit_cotan.output.model_summary,
        cells=rules.find_populations.output.cells,
        labels=label_files,
        gene_sets=GENE_SETS,
    output:
        uniformity="results/{dataset}/populations/uniformity.tsv",
        dea="results/{dataset}/populations/dea.tsv.gz",
        markers="results/{dataset}/populations/markers.tsv",
        tree="results/{dataset}/populations/tree.tsv",
        scores="results/{dataset}/populations/gene_set_scores.tsv",
        sets="results/{dataset}/populations/marker_gene_sets.tsv",
    log:
        "logs/{dataset}/compare_groups.log",
    benchmark:
        "benchmarks/{dataset}/compare_groups.tsv"
    conda:
        "../envs/coexact.yaml"
    threads: cores(4, per_input_mb=0.1)
    resources:
        mem_mb=memory(1500, 2),
        runtime=minutes(20, 30),
    params:
        gdi_threshold=POPULATIONS["gdi_threshold"],
        markers=int(POPULATIONS["markers_per_group"]),
        marker_sets=marker_sets,
        code=code_of("compare_groups.py"),
    script:
        "../scripts/compare_groups.py"


rule find_unique_activity:
    """Find what is active in one group of cells alone, and count coactive cells along COTAN's edges."""
    input:
        ternary=rules.call_ternary.output.ternary,
        edges=rules.gather_cotan.output.edges,
        cells=rules.find_populations.output.cells,
        summary=rules.find_populations.output.summary,
        labels=label_files,
    output:
        genes="results/{dataset}/populations/unique_genes.tsv",
        pairs="results/{dataset}/populations/unique_pairs.tsv",
        edges="results/{dataset}/populations/edge_coactivity.tsv.gz",
        summary="work/{dataset}/populations/joint.json",
    log:
        "logs/{dataset}/find_unique_activity.log",
    benchmark:
        "benchmarks/{dataset}/find_unique_activity.tsv"
    conda:
        "../envs/coexact.yaml"
    threads: cores(2, per_input_mb=0.02)
    resources:
        mem_mb=memory(1500, 1),
        runtime=minutes(10, 10),
    params:
        rule={key: POPULATIONS[key] for key in ("active_percent", "rare_percent")},
        code=code_of("find_unique_activity.py"),
    script:
        "../scripts/find_unique_activity.py"


rule draw_populations:
    """Report a dataset's populations and labelled groups, their markers, and what is active in them."""
    input:
        **dict(rules.compare_groups.output.items()),
        counts=rules.read_counts.output.counts,
        cells=rules.find_populations.output.cells,
        summary=rules.find_populations.output.summary,
        labels=label_files,
        genes=rules.find_unique_activity.output.genes,
        pairs=rules.find_unique_activity.output.pairs,
        edges=rules.find_unique_activity.output.edges,
        joint=rules.find_unique_activity.output.summary,
    output:
        folder=section("results/{dataset}/figures/populations", "Populations"),
    log:
        "logs/{dataset}/draw_populations.log",
    conda:
        "../envs/coexact.yaml"
    threads: 1
    resources:
        mem_mb=memory(2000),
        runtime=minutes(15),
    params:
        marker_sets=marker_sets,
        colour_by=colour_column,
        code=code_of("draw_populations.py"),
    script:
        "../scripts/draw_populations.py"
