"""The only Python that touches the browser: Files in, Blobs out, over one message protocol."""
