// The calls of 64-bit Windows that Node lacks. Handles and addresses are numbers.

import koffi from 'koffi';

export type Handle = number;

const from = (library: string) => {
  const loaded = koffi.load(library);
  return (prototype: string) => loaded.func(prototype.replaceAll('HANDLE', 'intptr_t').replaceAll('DWORD', 'uint32_t'));
};
const [kernel, security, nt, node] = ['kernel32.dll', 'advapi32.dll', 'ntdll.dll', process.execPath].map(from) as [
  Binder,
  Binder,
  Binder,
  Binder,
];
type Binder = ReturnType<typeof from>;

export const win32 = {
  lastError: kernel('DWORD GetLastError()'),
  close: kernel('int CloseHandle(HANDLE handle)'),
  createEvent: kernel('HANDLE CreateEventW(void *security, int manual, int set, void *name)'),
  registerWait: kernel(
    'int RegisterWaitForSingleObject(_Out_ HANDLE *wait, HANDLE object, void *callback, HANDLE context, DWORD ms, DWORD flags)',
  ),
  unregisterWait: kernel('int UnregisterWait(HANDLE wait)'),
  copy: nt('void RtlMoveMemory(uintptr_t to, const void *from, size_t length)'),
  descriptorOf: node('int uv_open_osfhandle(HANDLE handle)'),
  handleOf: node('HANDLE uv_get_osfhandle(int fd)'),

  createFile: kernel(
    'HANDLE CreateFileW(str16 name, DWORD access, DWORD share, void *security, DWORD disposition, DWORD flags, HANDLE like)',
  ),
  createMapping: kernel(
    'HANDLE CreateFileMappingW(HANDLE file, void *security, DWORD protection, DWORD high, DWORD low, void *name)',
  ),
  mapView: kernel('uintptr_t MapViewOfFile(HANDLE mapping, DWORD access, DWORD high, DWORD low, size_t length)'),
  unmapView: kernel('int UnmapViewOfFile(uintptr_t address)'),

  createPipe: kernel(
    'HANDLE CreateNamedPipeW(str16 name, DWORD open, DWORD mode, DWORD most, DWORD outBytes, DWORD inBytes, DWORD ms, void *security)',
  ),
  connectPipe: kernel('int ConnectNamedPipe(HANDLE pipe, void *overlapped)'),
  pipeClient: kernel('int GetNamedPipeClientProcessId(HANDLE pipe, _Out_ DWORD *pid)'),

  createConsole: kernel(
    'int CreatePseudoConsole(DWORD size, HANDLE input, HANDLE output, DWORD flags, _Out_ HANDLE *console)',
  ),
  resizeConsole: kernel('int ResizePseudoConsole(HANDLE console, DWORD size)'),
  closeConsole: kernel('void ClosePseudoConsole(HANDLE console)'),
  consoleMode: kernel('int GetConsoleMode(HANDLE console, _Out_ DWORD *mode)'),
  setConsoleMode: kernel('int SetConsoleMode(HANDLE console, DWORD mode)'),
  codePage: kernel('DWORD GetConsoleOutputCP()'),
  setCodePage: kernel('int SetConsoleOutputCP(DWORD page)'),
  discardInput: kernel('int FlushConsoleInputBuffer(HANDLE console)'),
  ignoreInterrupts: kernel('int SetConsoleCtrlHandler(void *handler, int ignore)'),

  startAttributes: kernel(
    'int InitializeProcThreadAttributeList(void *list, DWORD count, DWORD flags, _Inout_ size_t *size)',
  ),
  setAttribute: kernel(
    'int UpdateProcThreadAttribute(void *list, DWORD flags, uintptr_t name, HANDLE value, size_t size, void *old, void *oldSize)',
  ),
  endAttributes: kernel('void DeleteProcThreadAttributeList(void *list)'),
  createProcess: kernel(
    'int CreateProcessW(str16 program, void *line, void *a, void *b, int inherit, DWORD flags, void *env, str16 cwd, void *startup, void *made)',
  ),
  resume: kernel('int ResumeThread(HANDLE thread)'),
  terminate: kernel('int TerminateProcess(HANDLE process, DWORD code)'),
  exitCode: kernel('int GetExitCodeProcess(HANDLE process, _Out_ DWORD *code)'),
  listProcesses: kernel('int K32EnumProcesses(void *pids, DWORD size, _Out_ DWORD *used)'),
  openProcess: kernel('HANDLE OpenProcess(DWORD access, int inherit, DWORD pid)'),
  processTimes: kernel(
    'int GetProcessTimes(HANDLE process, _Out_ uint64_t *made, _Out_ uint64_t *ended, _Out_ uint64_t *kernel, _Out_ uint64_t *user)',
  ),
  processMemory: kernel('int K32GetProcessMemoryInfo(HANDLE process, void *counters, DWORD size)'),
  processImage: kernel(
    'int QueryFullProcessImageNameW(HANDLE process, DWORD flags, void *name, _Inout_ DWORD *length)',
  ),
  processFacts: nt('int NtQueryInformationProcess(HANDLE process, int kind, void *facts, DWORD size, void *used)'),
  createJob: kernel('HANDLE CreateJobObjectW(void *security, void *name)'),
  setJob: kernel('int SetInformationJobObject(HANDLE job, int kind, void *facts, DWORD size)'),
  jobFacts: kernel('int QueryInformationJobObject(HANDLE job, int kind, void *facts, DWORD size, void *used)'),
  joinJob: kernel('int AssignProcessToJobObject(HANDLE job, HANDLE process)'),

  openToken: security('int OpenProcessToken(HANDLE process, DWORD access, _Out_ HANDLE *token)'),
  tokenFacts: security('int GetTokenInformation(HANDLE token, int kind, void *facts, DWORD size, _Out_ DWORD *used)'),
  sidText: security('int ConvertSidToStringSidW(uint64_t sid, _Out_ str16 *text)'),
  parseSecurity: security(
    'int ConvertStringSecurityDescriptorToSecurityDescriptorW(str16 text, DWORD revision, _Out_ uint64_t *descriptor, void *size)',
  ),
  setFileSecurity: security('int SetFileSecurityW(str16 path, DWORD which, uint64_t descriptor)'),
};

export const INVALID_HANDLE = -1;

export function checked(name: string, result: number): number {
  if (result !== 0 && result !== INVALID_HANDLE) return result;
  throw new Error(`${name} failed with Windows error ${win32.lastError()}`);
}

/** What a call puts in its one argument for output. */
export function outputOf<T = number>(name: string, call: (out: unknown[]) => number): T {
  const out = [null];
  checked(name, call(out));
  return out[0] as T;
}

export const addressOf = (bytes: Buffer): bigint => koffi.address(bytes);

export const bytesAt = (address: number, length: number): Buffer => Buffer.from(koffi.view(BigInt(address), length));

const [THIS_PROCESS, TOKEN_QUERY, TOKEN_USER] = [-1, 8, 1];

/** A security descriptor that admits this user and nobody else, as does whatever is made under it. */
export function onlyThisUser(): bigint {
  const token = outputOf('OpenProcessToken', (out) => win32.openToken(THIS_PROCESS, TOKEN_QUERY, out));
  const user = Buffer.alloc(256);
  outputOf('GetTokenInformation', (out) => win32.tokenFacts(token, TOKEN_USER, user, user.length, out));
  win32.close(token);
  const sid = outputOf<string>('ConvertSidToStringSid', (out) => win32.sidText(user.readBigUInt64LE(), out));
  const text = `D:P(A;OICI;FA;;;${sid})`;
  return BigInt(outputOf('ConvertStringSecurityDescriptor', (out) => win32.parseSecurity(text, 1, out, null)));
}

const [FOREVER, ONLY_ONCE] = [0xffffffff, 8];
const waiting = new Map<number, () => void>();
let wake: unknown;

/** Resolves once a process has ended or an event is set. It takes none of Node's threads. */
export async function signalled(handle: Handle): Promise<void> {
  wake ??= koffi.register(
    (context: number) => waiting.get(context)?.(),
    koffi.pointer(koffi.proto('void Woken(intptr_t context, uint8_t timedOut)')),
  );
  // A callback from another thread does not run promises' continuations by itself.
  const woken = new Promise((resolve) => waiting.set(handle, () => setImmediate(resolve)));
  const wait = outputOf('RegisterWait', (out) => win32.registerWait(out, handle, wake, handle, FOREVER, ONLY_ONCE));
  await woken;
  waiting.delete(handle);
  win32.unregisterWait(wait);
}
