// A stand-in for the parts of GitHub's API that Paddock and the real gh use. Its repositories are bare ones on disk.

import { once } from 'node:events';
import { appendFileSync, chmodSync, existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { git, write } from './git.ts';

/** gh takes this name for a GitHub on loopback. */
const HOST = 'github.localhost';

export const GITHUB_ENV = { GH_HOST: HOST, DO_NOT_TRACK: '1' };

/** It passes for a job, for its run and for its workflow. */
const FINISHED = { name: 'CI', run_id: 1, workflow_id: 1, status: 'completed', conclusion: 'failure' };

/** A run's archive of logs. Where that lacks a job's, a recent gh asks for it by itself. */
const EMPTY_ZIP = Buffer.from('PK\x05\x06'.padEnd(22, '\0'));

const page = (nodes) => ({ nodes, totalCount: nodes.length, pageInfo: { hasNextPage: false, endCursor: null } });

/**
 * Makes an instance's project the repository `acme/shop`, as its `origin`. The instance needs `GITHUB_ENV`. gh sends all
 * its requests to a socket in the instance's folder, and git's "ssh" runs its command right here.
 */
export async function startGitHub({ root, home, project }, atEnd = onTestFinished) {
  const [folder, socket] = [join(root, 'github'), join(root, 'github.sock')];
  const bare = (repository = 'acme/shop') => join(folder, `${repository}.git`);
  const logs = new Map();
  let serial = 100;
  const now = () => new Date(Date.UTC(2030, 0, 1, 0, 0, ++serial)).toISOString();
  const written = (body, more) => ({
    id: `C_${++serial}`,
    author: { login: 'reviewer' },
    body,
    createdAt: now(),
    isMinimized: false,
    ...more,
  });

  const github = {
    bare,
    pulls: [],
    issues: [],
    /** Each request: its operation or its path, and its variables. */
    calls: [],
    /** While this is set, it is the answer to everything: `{ status, body }`. */
    outage: null,
    allowance: { remaining: 5000, resetAt: '2030-01-01T00:00:00Z' },
    count: (name) => github.calls.filter((call) => call.name === name).length,

    /** Gives its address, for a remote. */
    addRepository(repository) {
      git(root, 'clone', '-q', '--bare', '--single-branch', project, bare(repository));
      return `git@${HOST}:${repository}.git`;
    },

    addIssue(title, body, { repository = 'acme/shop', kind = 'issues' } = {}) {
      const number = ++serial;
      github.issues.push({ repository, number, title, body, url: `http://${HOST}/${repository}/${kind}/${number}` });
      return github.issues.at(-1);
    },

    addPull({ headRefName: label, baseRefName, title = 'A title', body = '', draft = false }) {
      const [branch, owner = 'acme'] = label.split(':').reverse();
      const number = github.pulls.length + 1;
      const pull = {
        id: `PR_${number}`,
        number,
        url: `http://${HOST}/acme/shop/pull/${number}`,
        state: 'OPEN',
        label,
        owner,
        branch,
        base: baseRefName,
        title,
        body,
        draft,
        comments: [],
        reviews: [],
        threads: [],
        checks: [],
        head: () => pull.mergedHead ?? git(bare(`${owner}/shop`), 'rev-parse', `refs/heads/${branch}`).trim(),

        comment: (body, more) => pull.comments.push(written(body, more)),

        /** Each of `lines` is `{ path, line, body }`, and perhaps `isResolved`. */
        review(state, body, lines = []) {
          pull.reviews.push(written(body, { state }));
          for (const { path, line, body, isResolved = false } of lines) {
            const comments = page([written(body, { state: state === 'PENDING' ? state : 'SUBMITTED' })]);
            pull.threads.push({ path, line, originalLine: line, isResolved, comments });
          }
        },

        /** A job of GitHub Actions, on the present head. With no conclusion it is still running. */
        job(name, conclusion, log) {
          const databaseId = ++serial;
          if (log) logs.set(`${databaseId}`, log);
          const node = {
            __typename: 'CheckRun',
            id: `CR_${databaseId}`,
            databaseId,
            name,
            conclusion,
            detailsUrl: `http://${HOST}/acme/shop/actions/runs/1/job/${databaseId}`,
            title: null,
            summary: null,
            checkSuite: { status: 'COMPLETED', workflowRun: { event: 'pull_request', workflow: { name: 'CI' } } },
          };
          pull.checks.push({ head: pull.head(), node });
          return node;
        },

        status(context, state, description) {
          const node = { __typename: 'StatusContext', id: `SC_${++serial}`, context, state, description };
          pull.checks.push({ head: pull.head(), node: { ...node, targetUrl: null, createdAt: now() } });
        },

        /** Squashes it, and deletes its branch. */
        merge() {
          const [head, from] = [pull.head(), bare(`${owner}/shop`)];
          git(bare(), 'fetch', '-q', from, `+refs/heads/${branch}:refs/pull/${number}/head`);
          const tree = git(bare(), 'merge-tree', '--write-tree', baseRefName, head).trim();
          const oid = git(bare(), 'commit-tree', '-p', baseRefName, '-m', `${title} (#${number})`, tree).trim();
          git(bare(), 'update-ref', `refs/heads/${baseRefName}`, oid);
          git(from, 'update-ref', '-d', `refs/heads/${branch}`);
          Object.assign(pull, { state: 'MERGED', mergedHead: head, mergeCommit: { oid } });
          return oid;
        },
      };
      pull.head();
      github.pulls.push(pull);
      return pull;
    },
  };

  function statusOf(pull, after) {
    const head = pull.head();
    const checks = pull.checks.filter((check) => check.head === head).map(({ node }) => node);
    const [from, to] = [Number(after ?? 0), Number(after ?? 0) + 100];
    const contexts = {
      nodes: checks.slice(from, to),
      pageInfo: { hasNextPage: to < checks.length, endCursor: `${to}` },
    };
    const opinions = pull.reviews.filter(({ state }) => state === 'APPROVED' || state === 'CHANGES_REQUESTED');
    return {
      id: pull.id,
      number: pull.number,
      url: pull.url,
      state: pull.state,
      isDraft: pull.draft,
      reviewDecision: pull.reviewDecision ?? null,
      updatedAt: '2030-01-01T00:00:00Z',
      baseRefName: pull.base,
      headRefOid: head,
      mergeCommit: pull.mergeCommit ?? null,
      repository: { nameWithOwner: 'acme/shop' },
      comments: { totalCount: pull.comments.length },
      reviews: { totalCount: pull.reviews.filter(({ state }) => state !== 'PENDING').length },
      latestOpinionatedReviews: page(opinions.slice(-1)),
      commits: page([{ commit: { statusCheckRollup: checks.length > 0 ? { contexts } : null } }]),
    };
  }

  const missing = (data, what) => ({ data, errors: [{ type: 'NOT_FOUND', message: `Could not resolve to ${what}.` }] });
  const pullWith = (id) => github.pulls.find((pull) => pull.id === id && !pull.isHidden);

  function openPulls({ headBranch, headRefName = headBranch }) {
    const nodes = github.pulls
      .filter(({ state, branch }) => state === 'OPEN' && branch === headRefName)
      .map(({ id, number, url, state, draft, owner, branch, base }) => ({
        id,
        number,
        url,
        state,
        isDraft: draft,
        headRefName: branch,
        baseRefName: base,
        isCrossRepository: owner !== 'acme',
        headRepositoryOwner: { login: owner },
      }));
    return { data: { repository: { pullRequests: page(nodes) } } };
  }

  const operations = {
    RepositoryInfo({ owner, name }) {
      if (!existsSync(bare(`${owner}/${name}`))) return missing({ repository: null }, 'a Repository');
      const url = `http://${HOST}/${owner}/${name}`;
      const repository = { id: `R_${owner}`, name, owner: { login: owner }, url, defaultBranchRef: { name: 'main' } };
      return { data: { repository } };
    },
    PullRequestList: openPulls,
    PullRequestForBranch: openPulls,
    PullRequestCreate({ input }) {
      try {
        const { id, url } = github.addPull(input);
        return { data: { createPullRequest: { pullRequest: { id, url } } } };
      } catch {
        return { data: { createPullRequest: null }, errors: [{ message: 'Head ref must be a branch' }] };
      }
    },
    IssueByNumber({ owner, repo, number }) {
      const issue = github.issues.find((one) => one.number === number && one.repository === `${owner}/${repo}`);
      const { repository: _, ...fields } = issue ?? {};
      const data = { repository: { hasIssuesEnabled: true, issue: issue ? fields : null } };
      return issue ? { data } : missing(data, `an issue or pull request with the number of ${number}`);
    },
    PaddockStatuses({ ids, after }) {
      const nodes = ids.map(pullWith).map((pull) => (pull ? statusOf(pull, after) : null));
      const data = { rateLimit: github.allowance, nodes };
      return nodes.includes(null) ? missing(data, 'a node') : { data };
    },
    PaddockComments({ id }) {
      const { comments, reviews, threads } = pullWith(id);
      return { data: { node: { comments: page(comments), reviews: page(reviews), reviewThreads: page(threads) } } };
    },
  };

  const server = createServer(async (request, response) => {
    const { query = '', variables } = await json(request).catch(() => ({}));
    const name = /^\s*(?:query|mutation) (\w+)/m.exec(query)?.[1] ?? request.url;
    github.calls.push({ name, variables, query });
    const send = (status, body) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    const [, kind, id, part] = /^\/repos\/acme\/shop\/actions\/(\w+)\/(\d+)(\/logs)?/.exec(name) ?? [];
    const log = logs.get(/^\/blobs\/(\d+)$/.exec(name)?.[1]);
    if (github.outage) send(github.outage.status, github.outage.body);
    else if (log) response.writeHead(200, { 'content-type': 'text/plain' }).end(log);
    else if (request.headers.authorization !== 'token made-up') send(401, { message: 'Bad credentials' });
    else if (operations[name]) send(200, operations[name](variables));
    else if (kind && !part) send(200, { ...FINISHED, id: Number(id) });
    else if (kind === 'runs') response.end(EMPTY_ZIP);
    else if (logs.has(id)) response.writeHead(302, { location: `http://blobs.localhost/blobs/${id}` }).end();
    else send(404, { message: 'Not Found' });
  });
  await once(server.listen(socket), 'listening');
  atEnd(() => server.close().closeAllConnections());

  write(home, {
    '.config/gh/config.yml': `version: "1"\nhttp_unix_socket: ${socket}\n`,
    '.config/gh/hosts.yml': `${HOST}:\n  user: me\n  oauth_token: made-up\n`,
    ssh: `#!/bin/sh\ncd '${folder}' && eval "$2"\n`,
  });
  chmodSync(join(home, 'ssh'), 0o755);
  appendFileSync(join(project, '.git/config'), `[core]\nsshCommand = ${home}/ssh\n[ssh]\nvariant = simple\n`);
  git(project, 'remote', 'add', 'origin', github.addRepository('acme/shop'));
  git(project, 'fetch', '-q', 'origin');
  return github;
}
