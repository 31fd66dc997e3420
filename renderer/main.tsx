import "./styles/tokens.css";
import "./styles/base.css";
import { createRoot } from "react-dom/client";
import { App } from "./app/App.tsx";
import { listenForCommands } from "./commands/registry.ts";
import { followCatalog } from "./store/catalog.ts";
import { followDetails } from "./store/details.ts";
import { followSettings } from "./store/settings.ts";

followCatalog();
followDetails();
followSettings();
listenForCommands();

const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
