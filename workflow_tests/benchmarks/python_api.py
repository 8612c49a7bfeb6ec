"""What a user of the Python API waits for: each function, once compiled, on simulated studies."""

import argparse
import io
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from matplotlib import pyplot

import coexact
from benchmarks.measure import measure, measure_command, print_table
from benchmarks.studies import MATURITY_MARKERS, PRIMARY_MARKERS, STUDIES, simulate_study
from coexact import pl, tl


def draw(*drawings):
    for drawing in drawings:
        drawing.get_figure(root=True).savefig(io.BytesIO(), dpi=200)
    pyplot.close("all")


def time_study(protocol, cells):
    """In a new process, so that its memory is the study's alone and it pays a user's imports."""
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("spawn")) as pool:
        simulate_study(protocol, cells).write_h5ad(f"{folder}/study.h5ad")
        return pool.submit(time_functions, folder).result()


def time_functions(folder):
    reading = measure(lambda: coexact.read_counts(f"{folder}/study.h5ad"))
    adata = reading.result
    steps = {
        "tl.ternary": lambda: tl.ternary(adata),
        "tl.coactivation": lambda: tl.coactivation(adata, MATURITY_MARKERS),
        "tl.networks": lambda: tl.networks(adata, MATURITY_MARKERS),
        "tl.cotan": lambda: tl.cotan(adata),
        "tl.edges": lambda: tl.edges(adata),
        "tl.null_check": lambda: tl.null_check(adata),
        "tl.cleaning_rounds": lambda: tl.cleaning_rounds(adata),
        "tl.gene_clusters": lambda: tl.gene_clusters(adata, PRIMARY_MARKERS),
        "tl.gene_modules": lambda: tl.gene_modules(adata),
        "tl.populations": lambda: tl.populations(adata),
        "tl.dea": lambda: tl.dea(adata),
        "tl.uniformity": lambda: tl.uniformity(adata),
        "pl.depth, gdi, umap": lambda: draw(pl.depth(adata), pl.gdi(adata), pl.umap(adata)),
        "write_h5ad": lambda: adata.write_h5ad(f"{folder}/results.h5ad"),
    }
    return {"read_counts": figures_of(reading)} | {name: attempt(step) for name, step in steps.items()}


def figures_of(cost):
    return f"{cost.cpu:.2f} / {cost.wall:.2f} / {cost.peak_mb:,.0f}"


def attempt(step):
    try:
        return figures_of(measure(step))
    except coexact.InputError:  # too few cells, too shallow, or the step before was
        return "left out"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", default=STUDIES, help="PROTOCOL:CELLS")
    studies = parser.parse_args().studies
    imports = [f"import {name}" for name in ("coexact", "coexact.tl", "coexact.pl", "scanpy")]
    print_table(
        [{"Start-up": line} | measure_command([sys.executable, "-c", line]).columns() for line in imports]
    )

    time_study("plate", 100)  # compiles, if the kernels are new
    rows = defaultdict(dict)
    for study in studies:
        protocol, cells = study.split(":")
        for name, figures in time_study(protocol, int(cells)).items():
            rows[name][f"{protocol}, {int(cells):,} cells"] = figures
    print_table([{"Function (CPU s / wall s / peak MB)": name} | columns for name, columns in rows.items()])


if __name__ == "__main__":
    main()
