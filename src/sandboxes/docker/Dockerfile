# An image for Paddock's docker sandboxes: docker build -t paddock-sandbox - < Dockerfile
# Any image with sh, git and your agent will do. Add your project's toolchains here. A task runs as you, on a read-only
# root, with a home of its own, so install nothing under /root.

ARG BASE=node:24-bookworm-slim
FROM ${BASE}

RUN apt-get update \
  && apt-get install -y --no-install-recommends \
    bash build-essential ca-certificates curl git less procps python3 ripgrep \
  && rm -rf /var/lib/apt/lists/*

ARG AGENTS="@anthropic-ai/claude-code @openai/codex @google/gemini-cli opencode-ai @earendil-works/pi-coding-agent"
RUN npm install --global ${AGENTS} && npm cache clean --force
