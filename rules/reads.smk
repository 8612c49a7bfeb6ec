include: "reads_inputs.smk"


wildcard_constraints:
    batch="probe|[0-9a-f]+",


rule read_annotation:
    """List the annotation's genes, and merge each gene's exons for counting."""
    input:
        gtf=REFERENCE["gtf"],
    output:
        genes="work/reference/genes.tsv",
        exons=EXONS,
    log:
        "logs/read_annotation.log",
    conda:
        "../envs/coexact.yaml"
    threads: 1
    resources:
        mem_mb=memory(1500),
        runtime=minutes(10),
    script:
        "../scripts/read_annotation.py"


rule check_genome:
    """Check that genome and annotation belong together, and size the index."""
    input:
        genome=STAR_INDEX if OWN_INDEX else REFERENCE["fasta"],
        gtf=REFERENCE["gtf"],
        exons=EXONS,
        checked=GENES_CHECKED,
    output:
        genome=GENOME,
    log:
        "logs/check_genome.log",
    conda:
        "../envs/coexact.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10, per_input_gb=10),
    params:
        own_index=OWN_INDEX,
        folder=REFERENCE["folder"],
        sparsity=config["reference"]["star_sparsity"],
        prefix=config["reference"].get("star_prefix_length"),
        memory_limit=memory_limit,
    script:
        "../scripts/check_genome.py"


if not OWN_INDEX:

    rule star_index:
        """Build STAR's index in the reference's folder, unless some project already has."""
        input:
            genome=GENOME,
            fasta=REFERENCE["fasta"],
            gtf=REFERENCE["gtf"],
        output:
            link=STAR_INDEX,
        log:
            "logs/star_index.log",
        benchmark:
            "benchmarks/star_index.tsv"
        conda:
            "../envs/reads.yaml"
        threads: STAR_THREADS
        resources:
            mem_mb=star_memory,
            runtime=minutes(20, per_input_gb=300),
        script:
            "../scripts/star_index.py"


rule download_batch:
    """Download the FASTQ files of one batch. They are deleted once it is counted."""
    input:
        runs=ancient(RUN_TABLE),
        index=ancient(STAR_INDEX),
        room=earlier_batch,
    output:
        folder=temp(directory(BATCH_DOWNLOADS)),
    log:
        "logs/{dataset}/download_batch/{batch}.log",
    localrule: DOWNLOADS["on_submit_host"]
    conda:
        "../envs/reads.yaml"
    threads: 1
    resources:
        connections=DOWNLOADS["parallel"],
        mem_mb=memory(1000),
        runtime=batch_minutes(60, per_gigabyte=20),
    params:
        run_keys=batch_keys,
        settings=download_settings,
        keep=READS["keep_fastq"],
    script:
        "../scripts/download_batch.py"


rule probe_strands:
    """Align the first reads of a few runs, and tally the strands that they fall on."""
    input:
        runs=ancient(RUN_TABLE),
        downloads=batch_downloads,
        genome=GENOME,
        index=STAR_INDEX,
        exons=EXONS,
    output:
        probe="work/{dataset}/probe.json",
    log:
        "logs/{dataset}/probe_strands.log",
    conda:
        "../envs/reads.yaml"
    threads: 2
    resources:
        mem_mb=star_memory,
        runtime=minutes(30),
    params:
        run_keys=batch_keys,
    script:
        "../scripts/probe_strands.py"


checkpoint plan_batches:
    """Settle the strandedness, and put the runs that are not yet counted into batches."""
    input:
        runs=RUN_TABLE,
        probe=rules.probe_strands.output.probe,
        genome=GENOME,
    output:
        plan="work/{dataset}/batches.json",
    log:
        "logs/{dataset}/plan_batches.log",
    localrule: True
    conda:
        "../envs/coexact.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(20),
    params:
        files=files_digest,
        strandedness=lambda wildcards: DATASETS[wildcards.dataset]["strandedness"],
        force=lambda wildcards: DATASETS[wildcards.dataset]["force_strandedness"],
        limits={key: READS[key] for key in ("batch_runs", "batch_gb", "batches_in_flight")},
        keep_bam=READS["keep_bam"],
        # New code for the batches makes a new plan, which puts the counted ones out of its reach.
        code=[code_of(f"{script}.py") for script in ("download_batch", "probe_strands", "count_batch")],
    script:
        "../scripts/plan_batches.py"


rule count_batch:
    """Align one batch with STAR, sort and index it with samtools, and count it with htseq-count."""
    input:
        runs=ancient(RUN_TABLE),
        downloads=batch_downloads,
        genome=ancient(GENOME),
        index=ancient(STAR_INDEX),
        exons=ancient(EXONS),
    output:
        record=BATCH_RECORD,
    log:
        "logs/{dataset}/count_batch/{batch}.log",
    benchmark:
        "benchmarks/{dataset}/count_batch/{batch}.tsv"
    priority: 1
    conda:
        "../envs/reads.yaml"
    threads: batch_cores
    resources:
        mem_mb=star_memory,
        runtime=batch_minutes(30, per_gigabyte=90),
    params:
        run_keys=batch_keys,
        setup=lambda wildcards: plan_of(wildcards)["setup"],
        strandedness=lambda wildcards: plan_of(wildcards)["strandedness"]["value"],
        bam_folder=lambda wildcards: plan_of(wildcards)["bam_folder"],
    script:
        "../scripts/count_batch.py"


rule collect_counts:
    """Sum the runs of all batches into cells."""
    input:
        runs=RUN_TABLE,
        plan=rules.plan_batches.output.plan,
        batches=batches_to_count,
        genes=rules.read_annotation.output.genes,
    output:
        counts="work/{dataset}/htseq.h5ad",
        runs="results/{dataset}/reads/run_statistics.tsv",
        logs=directory("results/{dataset}/reads/logs"),
    log:
        "logs/{dataset}/collect_counts.log",
    conda:
        "../envs/coexact.yaml"
    threads: 1
    resources:
        mem_mb=collecting_memory,
        runtime=minutes(20),
    params:
        code=code_of("collect_counts.py"),
    script:
        "../scripts/collect_counts.py"


rule draw_reads:
    """The report's section on reads: what became of them, the strandedness, and the cells that failed."""
    input:
        runs=rules.collect_counts.output.runs,
        counts=rules.collect_counts.output.counts,
        plan=rules.plan_batches.output.plan,
        genome=GENOME,
    output:
        folder=section("results/{dataset}/figures/reads", "Reads"),
    log:
        "logs/{dataset}/draw_reads.log",
    conda:
        "../envs/coexact.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000, per_input_mb=2),
        runtime=minutes(10),
    params:
        code=code_of("draw_reads.py"),
    script:
        "../scripts/draw_reads.py"


# After the sections on runs, and before those on counts.
SECTIONS[len(READ_DATASETS) : len(READ_DATASETS)] = expand(
    rules.draw_reads.output.folder, dataset=READ_DATASETS
)
