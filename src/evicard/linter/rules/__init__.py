"""The checks of the font contract. Each module is named for its rule, which `base/rules/contract.toml` explains."""
