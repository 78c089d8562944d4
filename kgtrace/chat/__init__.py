"""Questions on a patient, a cohort or the graph, answered from tools. The terminal, the web page and MCP share it."""
