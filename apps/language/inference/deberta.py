"""DeBERTa's encoder with the same result for a classifier, and without the work that it never uses.

The library scores every token against all 512 relative positions, and works out every token of
the last layer. One unpadded input spans fewer positions, and only its first token is classified.
"""

from typing import Any

import torch
from transformers.modeling_outputs import BaseModelOutput


def make_lean(classifier: Any) -> None:
    """Other architectures, and older variants of this one, stay as they are."""
    config = classifier.config
    if not (
        config.model_type == "deberta-v2"
        and getattr(config, "share_att_key", False)
        and {*(config.pos_att_type or ())} == {"c2p", "p2c"}
        and classifier.deberta.encoder.conv is None
    ):
        return
    # Long enough for the distant positions, which share buckets.
    sample = torch.arange(1, 400)[None]
    expected = classifier(sample)[0]
    classifier.deberta.encoder = _LeanEncoder(classifier.deberta.encoder)
    torch.testing.assert_close(classifier(sample)[0], expected, atol=1e-3, rtol=0)


class _LeanEncoder(torch.nn.Module):
    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, hidden: Any, *_mask: Any, **_options: Any) -> BaseModelOutput:
        positions = self.encoder.get_rel_embedding()[None]
        count = self.encoder.rel_embeddings.num_embeddings
        places = (self.encoder.get_rel_pos(hidden)[0] + count // 2).clamp(0, count - 1)
        used = slice(places[0, -1], places[-1, 0] + 1)
        places = places - used.start
        for layer in self.encoder.layer:
            asking = hidden
            if layer is self.encoder.layer[-1]:
                asking, places = hidden[:, :1], places[:1]
            context = _attend(layer.attention.self, asking, hidden, positions, used, places)
            attended = layer.attention.output(context, asking)
            hidden = layer.output(layer.intermediate(attended), attended)
        return BaseModelOutput(last_hidden_state=hidden, hidden_states=(hidden,))


def _attend(
    attention: Any, asking: Any, hidden: Any, positions: Any, used: slice, places: Any
) -> Any:
    """`places` holds, for each pair of tokens, the place of their distance among the `used`."""
    heads, size = attention.num_attention_heads, attention.attention_head_size
    scale = (3 * size) ** -0.5

    def by_head(projected: Any) -> Any:
        return projected.view(-1, heads, size).transpose(0, 1)

    queries = by_head(attention.query_proj(asking) * scale)
    keys = by_head(attention.key_proj(hidden)).transpose(1, 2)
    position_queries = by_head(attention.query_proj(positions) * scale)[:, used]
    position_keys = by_head(attention.key_proj(positions)).transpose(1, 2)[:, :, used]
    places = places.expand(heads, -1, -1)
    scores = (
        queries @ keys
        + (queries @ position_keys).gather(2, places)
        + (position_queries @ keys).gather(1, places)
    )
    context = scores.softmax(-1) @ by_head(attention.value_proj(hidden))
    return context.transpose(0, 1).reshape(1, -1, heads * size)
