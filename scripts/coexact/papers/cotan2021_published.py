"""Gene lists and numbers from Galfrè et al. 2021, NAR Genomics and Bioinformatics 3, lqab072."""

CORTEX_CELLS, DENTATE_CELLS = 863, 2252

# Figure 2, on the E16.5 dentate gyrus.
FIGURE_2_GENES = {
    "neural progenitor": "Nes Vim Sox2 Sox1 Notch1 Hes1 Hes5 Pax6",
    "pan-neuronal": "Map2 Tubb3 Neurod1 Nefm Nefl Dcx Tbr1",
    "constitutive": (
        "Calm1 Cox6b1 Ppia Rpl18 Cox7c Erh H3f3a Taf1 Taf2 Gapdh Actb Golph3 Mtmr12 Zfr Sub1 Tars Amacr"
    ),
}
FIGURE_2_LEVEL = 1e-4  # a pair is called if its p is below this
# The mean |index| of null and of true pairs, the percentage of false positives, and the false negatives.
FIGURE_2_SCORES = {
    "COEX": ("0.0136", "0.213", "1.8", 13),
    "Pearson": ("0.0488", "0.236", "29.2", 12),
    "Spearman": ("0.0526", "0.223", "31.5", 15),
}

# Figures 3 and 4 and Table 1, on the E17.5 cortex. The groups are those of config/cotan2021.yaml.
FIGURE_3B_LEVELS = {"Reln": 1e-4, "Satb2": 1e-4, "Sox5": 1e-4, "Bcl11b": 1e-3}
CLUSTER_SIZES = {"L1": 32, "L2/3": 53, "L4": 182, "L5/6": 92, "Prog": 465}
UNNAMED_SIZES = "224, 188"
NUCLEIC_ACID_BINDING = "GO:0003676"
# The markers of Loo et al., against which the paper checks its clusters.
LOO_MARKERS = {
    "layer I": "Ebf3 Gdf5 Lhx1 Lhx5 Ndnf Reln Samd3 Trp73",
    "layers II-IV": "Satb2 3110047P20Rik 9130024F11Rik Dok5 Inhba Pou3f1",
    "layers V/VI": "Bcl11b Crym Fezf2 Hs3st4 Mc4r Nfe2l3 Nxph3 Plxna4 Rwdd3 Sla Sybu Tbr1",
    "progenitors": "Aldoc Arhgef39 Aspm Cdc25c Cdkn3 Cyr61 Dkk3 Ednrb Gas1 Gas2l3 Hes1 Hes5 Htra1 Nde1 Nek2 "
    "Pax6 Pkmyt1 Plk1 Rspo1 Tcf19 Tk1 Wnt8b",
}
# A cluster's markers of each of those four kinds.
TABLE_1 = {
    "primary markers": {
        "L1": "4, 0, 0, 0",
        "L2/3": "0, 3, 1, 0",
        "L4": "0, 0, 0, 1",
        "L5/6": "0, 0, 7, 0",
        "Prog": "0, 0, 0, 8",
        "unnamed": "0, 0, 1, 2",
    },
    "primary and secondary markers": {
        "L1": "0, 0, 0, 0",
        "L2/3": "0, 2, 1, 0",
        "L4": "0, 0, 0, 1",
        "L5/6": "0, 0, 5, 0",
        "Prog": "0, 0, 0, 5",
        "unnamed": "0, 0, 1, 2",
    },
}

# The percentage of negative dispersions in synthetic data, by cell clusters and cells.
NEGATIVE_DISPERSIONS = {(1, 800): "29.0", (1, 4000): "13.2", (6, 800): "17.9", (6, 4000): "4.9"}


def as_lists(groups: dict[str, str]) -> dict[str, list[str]]:
    return {group: genes.split() for group, genes in groups.items()}


def synthetic_name(clusters: int, cells: int) -> str:
    return f"{clusters} {'cluster' if clusters == 1 else 'clusters'}, {cells:,} cells"
