"""Language models behind one asynchronous interface: in this process, or on a server."""
