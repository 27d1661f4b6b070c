"""Runs a Ray cluster of two nodes on loopback. It prints the address, and lasts until its standard input closes."""

import sys

from ray.cluster_utils import Cluster

cluster = Cluster()
cluster.add_node(node_ip_address="127.0.0.1", include_dashboard=False, no_monitor=True)
cluster.add_node(node_ip_address="127.0.0.1")
print(cluster.address, flush=True)
sys.stdin.read()
