import start from "/assets/app.js";

// Set before the app has loaded, so that the page does not flash in the other theme.
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "system";

await start({ module_or_path: "/assets/app_bg.wasm" });
