"""Times Gistlet in Chromium beside two baselines. See docs/performance.md."""
