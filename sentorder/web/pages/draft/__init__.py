"""/draft: Check my draft. The browser holds the document and its changes; the routes keep nothing."""
