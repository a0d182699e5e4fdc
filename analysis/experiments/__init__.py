"""Many runs at once: on this machine's cores or a cluster, each stored as it finishes."""
