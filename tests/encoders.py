"""Tiny encoders with random weights, for tests in which the real model is not the point."""

import string
import tempfile

LETTERS = string.ascii_lowercase + string.digits + "äöüß"


def save_encoder(folder, *, family="Bert", pooling="mean", window=64, prompts=None, dense=None, seed=0):
    """Save a sentence-transformers model whose tokens are single letters. Gives the folder as text."""
    import torch
    import transformers
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Dense, Pooling, Transformer

    transformers.logging.disable_progress_bar()
    torch.manual_seed(seed)
    tokens = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]", *".,:§", *LETTERS, *(f"##{c}" for c in LETTERS)]
    vocabulary = {token: number for number, token in enumerate(tokens)}
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    config = getattr(transformers, f"{family}Config")(
        vocab_size=len(tokens),
        max_position_embeddings=window + 2,
        pad_token_id=1,
        initializer_range=0.2,
        **sizes,
    )
    with tempfile.TemporaryDirectory() as plain:
        transformers.AutoModel.from_config(config).save_pretrained(plain)
        transformers.BertTokenizer(vocab=vocabulary, strip_accents=False).save_pretrained(plain)
        modules = [Transformer(plain, max_seq_length=window), Pooling(32, pooling_mode=pooling)]
        modules += [Dense(32, dense)] if dense else []
        model = SentenceTransformer(modules=modules, prompts=prompts, device="cpu")
        model.save(str(folder), create_model_card=False)
    return str(folder)
