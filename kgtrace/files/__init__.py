"""Tables, downloads, the cache folder and safe writes."""
