// Another machine, with a store of its own, that shares a project with the stage's server.
import { perStage, type Row } from "../measure.ts";
import { aSession, newUser } from "../props.ts";
import { served } from "../served.ts";
import { Stage } from "../stage.ts";
import { makeRepository } from "../stores.ts";

const machineOf = perStage((stage) => {
  const machine = new Stage(stage.executable, stage.fresh(), stage.fresh(), stage.dice.hex(8));
  makeRepository(machine, machine.project());
  aSession(machine);
  return machine;
});

/** `prepare` runs while the machine is connected, and gives the command's arguments. */
function shared(name: string, prepare: (server: Stage, machine: Stage) => string[] = () => []): Row {
  return {
    name: `\`${name}\`, to a server with this store`,
    covers: [name],
    async on(stage, cleanup) {
      const { origin, token } = await served(stage, cleanup);
      const machine = machineOf(stage);
      return () => {
        const connected = machine.run(["connect", origin], { input: token });
        const { ms } = name === "connect" ? connected : machine.run([...name.split(" "), ...prepare(stage, machine)]);
        if (name !== "disconnect") machine.run(["disconnect"]);
        return ms;
      };
    },
  };
}

export const TEAM_ROWS: Row[] = [
  ...["connect", "sync", "disconnect"].map((name) => shared(name)),
  ...["grant", "revoke"].map((name) => shared(name, (server) => [newUser(server)])),
  shared("handoff share", (_, machine) => [aSession(machine)]),
];
