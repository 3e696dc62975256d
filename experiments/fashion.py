"""A pretrained ResNet-18's features of Fashion-MNIST's test images. It needs PyTorch and timm."""

import gzip

import numpy as np

NETWORK = "resnet18.a1_in1k"
SIDE = 128  # pixels


def read_bytes(file, header):
    return np.frombuffer(gzip.decompress(file.read_bytes()), np.uint8, offset=header)


def features_and_labels(folder, count=None):
    """Return the pooled features of the last convolution, and an indicator for each class."""
    import timm
    import torch

    images = read_bytes(folder / "t10k-images-idx3-ubyte.gz", 16).reshape(-1, 1, 28, 28)[:count]
    classes = read_bytes(folder / "t10k-labels-idx1-ubyte.gz", 8)[:count]
    network = timm.create_model(NETWORK, pretrained=True, num_classes=0).eval()
    mean, deviation = (
        torch.tensor(network.pretrained_cfg[name]).view(3, 1, 1) for name in ("mean", "std")
    )
    with torch.inference_mode():
        features = [
            network(
                (torch.nn.functional.interpolate(batch, SIDE, mode="bilinear") - mean) / deviation
            )
            for batch in (torch.tensor(images) / 255).split(50)
        ]
    return torch.cat(features).double().numpy(), np.eye(10, dtype=int)[classes]
