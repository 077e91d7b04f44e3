// What the demo's projects hold, and what each scripted agent does in them.

export type Step =
  | { say: string }
  | { edit: string; add: string }
  | { permit: string }
  | { ask: string; options: string[] }
  | { fail: string }
  /** It goes back to its first step, until it is interrupted. */
  | { again: true };

export const PROJECTS: Record<string, Record<string, string>> = {
  shop: {
    'README.md': '# Shop\n\nA made-up project for the demo.\n',
    'src/cart.js': 'export const total = (items) => items.reduce((sum, { price }) => sum + price, 0);\n',
    'src/login.js': 'export const TIMEOUT_MS = 500;\n',
  },
  handbook: { 'README.md': '# Handbook\n\nA made-up project for the demo.\n', 'setup.md': '# Setting up\n' },
};

interface Scene {
  name: string;
  project: string;
  branch?: string;
  prompt: string;
  steps: Step[];
}

export const SCENES: [Scene, ...Scene[]] = [
  {
    name: 'login',
    project: 'shop',
    prompt: 'Fix the flaky login test',
    steps: [
      { say: 'The test gives up before a slow server has answered.' },
      { edit: 'src/login.js', add: 'export const RETRIES = 3;' },
      { permit: 'npm test -- login' },
      { say: 'Login now tries three times. Review has the change.' },
    ],
  },
  {
    name: 'discounts',
    project: 'shop',
    branch: 'discounts',
    prompt: 'Add discounts to the cart',
    steps: [
      { edit: 'src/cart.js', add: 'export const off = (sum, rate) => sum * (1 - rate);' },
      { say: 'Added a discount rate, in my own checkout. Review it.' },
    ],
  },
  {
    name: 'audit',
    project: 'shop',
    prompt: 'Look for slow queries',
    steps: [
      { say: 'Reading src/cart.js' },
      { say: 'Reading src/login.js' },
      { say: 'Nothing slow so far.' },
      { again: true },
    ],
  },
  {
    name: 'guide',
    project: 'handbook',
    prompt: 'Write the setup guide',
    steps: [
      { ask: 'Which system should the guide start with?', options: ['Linux', 'macOS'] },
      { edit: 'setup.md', add: 'Install Node, and then run `npm start`.' },
      { say: 'The guide has its first step.' },
    ],
  },
  {
    name: 'links',
    project: 'handbook',
    prompt: 'Check the links',
    steps: [{ fail: 'A scripted failure, to show what one looks like.' }],
  },
];

export const stepsFor = (prompt: string): Step[] =>
  SCENES.find((scene) => scene.prompt === prompt)?.steps ?? [
    { edit: 'NOTES.md', add: `- ${prompt}` },
    { permit: 'git status' },
    { say: 'I am a script, so I only wrote that down in NOTES.md.' },
  ];
