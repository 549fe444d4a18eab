"""The segmentation networks: KDP-Net, which ships, and the two that it is compared with."""
