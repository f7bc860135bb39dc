"""Where and how models run: devices, arithmetic, downloads, memory and the model thread."""
