"""What every model needs: the hub, conversion, the cache, the device and the encoder."""
