import { expect, test } from "vitest";
import { notificationText } from "../../../electron/window/notification-text.ts";

const alert = { key: "k", loop: 0, title: "fix\u202etxt.exe\n\x1b[31m", message: '<img src="/x"> & more' };

test("escapes and reordering marks in a notification are made visible", () => {
  expect(notificationText(alert, "darwin")).toEqual({
    title: "fix\ufffdtxt.exe \ufffd[31m",
    body: alert.message,
  });
});

test("so are those in its body", () => {
  expect(notificationText({ ...alert, message: alert.title }, "darwin").body).toBe(
    "fix\ufffdtxt.exe \ufffd[31m",
  );
});

test("on Linux, where a body is markup, it stays text", () => {
  expect(notificationText(alert, "linux").body).toBe('&lt;img src="/x"&gt; &amp; more');
});

test("a verdict's code is shown without its backticks", () => {
  const message = "The log ends while `bash` was running";
  expect(notificationText({ ...alert, message }, "win32").body).toBe("The log ends while bash was running");
});
