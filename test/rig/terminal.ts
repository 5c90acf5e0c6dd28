// An agent's interactive interface, in a tmux server of its own.
import { until } from "./until.ts";

/** Keys that arrive sooner after text are taken for part of a paste. */
const PASTE_WINDOW_MS = 400;
const STILL_MS = 1200;

export class Terminal {
  readonly #socket = `rig-${crypto.randomUUID().slice(0, 8)}`;
  readonly #options: { cwd: string; env: Record<string, string> };

  constructor(command: string[], options: { cwd: string; env: Record<string, string> }) {
    this.#options = options;
    this.#tmux("new-session", "-d", "-x", "150", "-y", "50", "env", "-u", "TMUX", ...command);
  }

  #tmux(...args: string[]): string {
    return Bun.spawnSync(["tmux", "-L", this.#socket, ...args], this.#options).stdout.toString();
  }

  get screen(): string {
    return this.#tmux("capture-pane", "-p");
  }

  shows(text: string | RegExp): Promise<void> {
    return until(
      () => (typeof text === "string" ? this.screen.includes(text) : text.test(this.screen)),
      () => `the screen to show ${text}:\n${this.screen}`,
    );
  }

  /** Waits until the screen stops changing. An agent draws its reply before its hooks have run. */
  async settles(): Promise<void> {
    let seen = "";
    let since = 0;
    const isStill = (): boolean => {
      const { screen } = this;
      if (screen !== seen) [seen, since] = [screen, Date.now()];
      return Date.now() - since > STILL_MS;
    };
    await until(isStill, () => `the screen to settle:\n${seen}`);
  }

  press(key: string): void {
    this.#tmux("send-keys", key);
  }

  async submit(text: string): Promise<void> {
    this.#tmux("send-keys", "-l", text);
    await Bun.sleep(PASTE_WINDOW_MS);
    this.press("Enter");
  }

  async quit(command: string): Promise<void> {
    await this.submit(command);
    await until(
      () => this.screen === "",
      () => `the agent to exit:\n${this.screen}`,
    );
  }
}
