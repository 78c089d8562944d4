"""The published recipe's way to hold a graph: pandas to read it, NetworkX to search it.

Usage: python -m benchmarks.graph_baselines KG_CSV [QUERIES_JSON]. It prints JSON, and runs in a process
of its own so that its memory can be measured. It uses nothing of kgtrace.
"""

import json
import os
import sys
import time
from pathlib import Path

import networkx as nx
import pandas as pd


def main(file: str, queries: str | None = None) -> None:
    rows = pd.read_csv(file, low_memory=False)
    graph = nx.from_pandas_edgelist(rows, "x_index", "y_index", edge_attr=["relation", "display_relation"])
    nodes = rows.drop_duplicates("x_index").set_index("x_index")[["x_id", "x_type", "x_name"]]
    nx.set_node_attributes(graph, nodes.to_dict("index"))
    answers = []
    if queries:
        # Nine mitochondrial genes have two indexes each. To kgtrace, rows that share an id are one node.
        keys = {index: f"{data['x_type']} {data['x_id']}" for index, data in graph.nodes(data=True)}
        indexes = {key: index for index, key in keys.items()}
        nx.relabel_nodes(graph, {i: indexes[key] for i, key in keys.items() if indexes[key] != i}, copy=False)
        for source, target in json.loads(Path(queries).read_text()):
            start = time.perf_counter()
            paths = list(nx.all_shortest_paths(graph, indexes[source], indexes[target]))
            answers.append((time.perf_counter() - start, [[keys[index] for index in path] for path in paths]))
    print(json.dumps(answers), flush=True)
    # Freeing millions of objects is no part of loading.
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
