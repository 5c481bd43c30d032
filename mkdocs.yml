site_name: priorline
site_description: Bayesian team strength, forecasts and fair prices.
strict: true

theme:
  name: readthedocs
  highlightjs: false
  navigation_depth: 3
extra_css: [manual.css]

nav:
  - Start here: index.md
  - For fans and writers:
      - forecasts.md
      - players.md
      - what-a-record-means.md
      - season.md
      - report.md
  - For bettors:
      - bettors-week.md
      - prices.md
      - ledger.md
  - For analysts:
      - python.md
      - your-league.md
      - backtest.md
  - Reference:
      - commands.md
      - api.md
      - files.md
      - sources.md
      - player-feeds.md
      - league-folders.md
      - glossary.md
      - changelog.md
  - Method:
      - model.md
      - record.md
      - season-method.md
      - betting-method.md
  - Evidence:
      - accuracy.md
      - first-sync.md
      - leagues.md
      - betting.md
      - price-accuracy.md
      - other-models.md
      - overreaction.md
      - data-tests.md
      - speed.md
  - For maintainers:
      - developing.md

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - pymdownx.snippets: {check_paths: true}
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}

hooks: [scripts/python_reference.py]

plugins:
  - search
  - cyclopts
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_style: numpy
            docstring_options: {warnings: false}
            docstring_section_style: list
            filters: ["!^_"]
            separate_signature: true
            show_signature_annotations: true
            show_bases: false
            show_source: false
            show_root_heading: true
            show_root_full_path: false
            heading_level: 3
            inherited_members: true
            extensions: ["scripts/python_reference.py:Examples"]
