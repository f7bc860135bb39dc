"""The web app: one FastAPI application with Gradio mounted in it."""

import os

# Gradio and the hub client would otherwise report to their makers.
os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
