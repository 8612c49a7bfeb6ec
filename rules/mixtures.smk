MIXTURE = config["mixture"]
MIXTURE_SURVEY = ["context_genes", "single_read_low", "stray_component", "force_calls"]
MIXTURE_DRAWS = ["context_genes", "repeats", "seed"]


rule survey_mixtures:
    """Group a dataset's values for fitting, and decide whether it gets calls."""
    input:
        counts="results/{dataset}/counts.h5ad",
        checked=GENES_CHECKED,
    output:
        groups="work/{dataset}/mixtures/groups.npz",
        survey="work/{dataset}/mixtures/survey.json",
    log:
        "logs/{dataset}/survey_mixtures.log",
    benchmark:
        "benchmarks/{dataset}/survey_mixtures.tsv"
    conda:
        "../envs/coexact.yaml"
    threads: cores(4, per_input_mb=0.05)
    resources:
        mem_mb=memory(800, 3),
        runtime=minutes(10, 5),
    params:
        settings={key: MIXTURE[key] for key in MIXTURE_SURVEY},
        code=code_of("survey_mixtures.py"),
    script:
        "../scripts/survey_mixtures.py"


rule fit_mixtures:
    """Fit one shard of a dataset's genes."""
    input:
        groups=rules.survey_mixtures.output.groups,
        survey=rules.survey_mixtures.output.survey,
    output:
        fits="work/{dataset}/mixtures/fits_{shard}.npz",
    log:
        "logs/{dataset}/fit_mixtures_{shard}.log",
    benchmark:
        "benchmarks/{dataset}/fit_mixtures_{shard}.tsv"
    conda:
        "../envs/coexact.yaml"
    threads: cores(16, per_input_mb=MIXTURE["repeats"] / (100 * MIXTURE["shards"]))
    resources:
        mem_mb=memory(600 + MIXTURE["repeats"] // MIXTURE["shards"], 1.5),
        runtime=minutes(10 + MIXTURE["repeats"] // (20 * MIXTURE["shards"])),
    params:
        settings={key: MIXTURE[key] for key in MIXTURE_DRAWS},
        shards=MIXTURE["shards"],
        code=code_of("fit_mixtures.py"),
    script:
        "../scripts/fit_mixtures.py"


rule call_ternary:
    """Turn the shards' fits into a dataset's ternary calls."""
    input:
        counts="results/{dataset}/counts.h5ad",
        survey=rules.survey_mixtures.output.survey,
        fits=expand(rules.fit_mixtures.output.fits, shard=range(MIXTURE["shards"]), allow_missing=True),
    output:
        ternary="results/{dataset}/ternary.h5ad",
        genes="results/{dataset}/mixtures/genes.tsv",
        cells="results/{dataset}/mixtures/cells.tsv",
        summary="results/{dataset}/mixtures/summary.json",
    log:
        "logs/{dataset}/call_ternary.log",
    benchmark:
        "benchmarks/{dataset}/call_ternary.tsv"
    conda:
        "../envs/coexact.yaml"
    threads: cores(4, per_input_mb=0.02)
    resources:
        mem_mb=memory(800, 2),
        runtime=minutes(10, 5),
    params:
        settings={key: MIXTURE[key] for key in MIXTURE_SURVEY + MIXTURE_DRAWS},
        code=code_of("call_ternary.py"),
    script:
        "../scripts/call_ternary.py"


rule draw_mixtures:
    """Draw a dataset's mixtures and calls for the report."""
    input:
        ternary=rules.call_ternary.output.ternary,
        cells=rules.call_ternary.output.cells,
    output:
        folder=section("results/{dataset}/figures/mixtures", "Mixtures"),
    log:
        "logs/{dataset}/draw_mixtures.log",
    conda:
        "../envs/coexact.yaml"
    threads: 1
    resources:
        mem_mb=memory(800, 1.1),
        runtime=minutes(10, 2),
    params:
        genes=MIXTURE["show_genes"],
        markers=list(config["coactivation"].get("markers", {}).values()),
        code=code_of("draw_mixtures.py"),
    script:
        "../scripts/draw_mixtures.py"


SECTIONS.extend(expand(rules.draw_mixtures.output.folder, dataset=DATASETS))
