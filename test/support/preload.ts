import { removeWorldsAfterAll } from "./world.ts";

removeWorldsAfterAll();
