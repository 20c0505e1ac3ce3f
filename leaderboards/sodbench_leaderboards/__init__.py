"""Published scores, as data. `index.toml` lists the files; `sodbench.published` reads them."""
