"""Sentences as a PyTorch module. This needs the extra ``catgut[torch]``."""

from catgut.errors import import_extra

import_extra("torch", "torch")

from catgut.torch.model import SentenceModel  # noqa: E402

__all__ = ["SentenceModel"]
