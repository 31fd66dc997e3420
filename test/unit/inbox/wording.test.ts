import { expect, test } from "vitest";
import { lastWordsOf, questionOf } from "../../../electron/features/inbox/question.ts";
import { resetTimeOf } from "../../../electron/features/inbox/reset-time.ts";

const EXPLANATION = "The cache is keyed by path, so a moved file misses it and is read again. ".repeat(6);

test.for([
  ["Done.\n\n**Want me to open the pull request?**", "Want me to open the pull request?"],
  ["Would you like me to:\n1. **Fix** it\n2. Leave it", "Would you like me to: Fix it / Leave it"],
  [
    "I need two things from you:\n\n- the region\n- the name",
    "I need two things from you: the region / the name",
  ],
  ["Shall I go on?\n- Yes, now\n- No, later", "Shall I go on?"],
  ["Anything else before I write the plan?", "Anything else before I write the plan?"],
  ["How about a cache here? It is small.", "How about a cache here?"],
  ['Do you want it to read "Save?"', 'Do you want it to read "Save?"'],
  ["It deletes every row. Reply **yes** to go ahead.", "Reply yes to go ahead."],
  ["Please sign in there, then tell me.", "Please sign in there, then tell me."],
  ["削除してもよろしいでしょうか。", "削除してもよろしいでしょうか。"],
  ["Should I force it? Because that is final, I have not.", "Should I force it?"],
  ["Proceed with the migration? Yes, or no.", "Proceed with the migration?"],
  ["Fixed. Please try it and tell me if anything breaks.", null],
  ["It now does this:\n- Check the body\n- Reply with 400 on errors", null],
  ["Could it fail again? No. Nothing else calls it.", null],
  ["- **Can it block?** Not any more.", null],
  ["Tuned. The outcome? Half the time.", null],
  ["Opened: [Why is it slow?](https://example.com/1)", null],
  ["Untracked:\n\n    ?? a.txt\n\nI left it.", null],
  ["Which layout do you prefer?\n\n1. Flat\n2. Nested", "Which layout do you prefer?"],
  ["Should I also migrate the old rows? It takes a minute.", "Should I also migrate the old rows?"],
  [
    "Shall I rename it, e.g. to `sum`? Or leave it as it is for now?",
    "Shall I rename it, e.g. to `sum`? Or leave it as it is for now?",
  ],
  ["Two ways remain. Let me know which one you want.", "Let me know which one you want."],
  ["测试通过了。要我提交吗？", "测试通过了。 要我提交吗？"],
  ["Which one should I use?\n\n1. A\n\n2. B\n\n3. C", "Which one should I use?"],
  [
    `## Which do you prefer?\n\n**Option A:** ${EXPLANATION}\n\n**Option B:** Leave it.`,
    "Which do you prefer?",
  ],
  ["Shall I merge [the fix](https://example.com/1)?", "Shall I merge the fix?"],
  ["*Should I push this to main?*", "Should I push this to main?"],
  [`${EXPLANATION}\n\nWhat do you want to do?`, "What do you want to do?"],
  ["Hello! What would you like to do?", null],
  [`${EXPLANATION}\n\nWhat would you like to do next?`, null],
  [
    "I am signed out. Please run:\n\n```sh\nshop login\n```\n\nThen reply here. I will go on.",
    "Then reply here.",
  ],
  ["Please paste the build's output.", "Please paste the build's output."],
  ["Please review the plan before I start.", "Please review the plan before I start."],
  ["Done. Please review the changes.", null],
  ["Waiting for you to add the key.", "Waiting for you to add the key."],
  ["Nothing moves until you tell me which one.", "Nothing moves until you tell me which one."],
  ["I kept the flag (should I drop it?)", "I kept the flag (should I drop it?)"],
  ["The guide now has two checks (cached?, small-or-large?)", null],
  ["Why did it fail? The cache was stale, so I cleared it.", null],
  ["I added these to the FAQ:\n- How do I reset it?\n- What does it cost?", null],
  ["That is the draft. Let me know what you think.", null],
  ["Done. Let me know if you want more.", null],
  ["All green. Anything else I can help with?", null],
  ["Hello! 👋 How can I help you today?", null],
  ["Hello there. What's on your mind?", null],
  ["Use this:\n```ts\nconst a = b ?\n```", null],
  ["It prints `Continue?`", null],
  ["「削除しますか？」という確認を追加しました。", null],
  ['I removed the `?? "None"` and `a ? b : c` fallbacks', null],
  ["I kept `a ? b : c`. Shall I drop `x ?? y` too?", "Shall I drop `x ?? y` too?"],
  ["The prompt reads:\n\n> Delete everything?", null],
  [`Why was it slow? ${EXPLANATION}`, null],
  [`Why was it slow?\n\n${EXPLANATION}`, null],
])("the question that ends %j is %j", ([reply, question]) => {
  expect(questionOf(reply!)).toBe(question);
});

test.for([
  [
    "Begun.\n\n## Progress\n- Read the [docs](https://example.com)\n- **Next:** `a[0](b)`",
    "Progress Read the docs Next: `a[0](b)`",
  ],
  ["```\ncode\n```", null],
])("the last words of %j are %j", ([reply, words]) => {
  expect(lastWordsOf(reply!)).toBe(words);
});

const AT = Date.parse("2027-03-27T22:30:00Z");

test.for([
  ["usage limit reached|1806200000", new Date(1_806_200_000_000).toISOString()],
  ["Your limit resets at 2027-03-28T06:00:00+02:00", "2027-03-28T04:00:00.000Z"],
  ["Try again in 1 day 2 hours and 5 minutes.", "2027-03-29T00:35:00.000Z"],
  ["Please try again in 1m30.5s.", "2027-03-27T22:31:30.500Z"],
  ["Retry after 500 milliseconds.", "2027-03-27T22:30:00.500Z"],
  ["Your quota will reset after 1h2m3s.", "2027-03-27T23:32:03.000Z"],
  ["Please try again in 250ms.", "2027-03-27T22:30:00.250Z"],
  ["retry after 30 seconds", "2027-03-27T22:30:30.000Z"],
  ["You've hit your limit · resets 11pm (UTC)", "2027-03-27T23:00:00.000Z"],
  // The clocks there go forward in that night.
  ["resets 6am (Europe/Berlin)", "2027-03-28T04:00:00.000Z"],
  ["resets 12:30am (Asia/Kolkata)", "2027-03-28T19:00:00.000Z"],
  ["resets Jan 2 at 9am (America/Los_Angeles)", "2028-01-02T17:00:00.000Z"],
  ["or try again at Apr 3rd, 2027 3:45 PM.", new Date(2027, 3, 3, 15, 45).toISOString()],
  ["Try again at 23:00 UTC", "2027-03-27T23:00:00.000Z"],
  ["resets Mon 12:00am (UTC)", "2027-03-29T00:00:00.000Z"],
  ["You will regain access on 2027-04-01 at 00:00 UTC.", "2027-04-01T00:00:00.000Z"],
  ["It will reset at 2027-03-28 12:10:11", new Date(2027, 2, 28, 12, 10, 11).toISOString()],
  ["resets 6am (Nowhere/Land)", undefined],
  ["429 Too Many Requests. Try again later.", undefined],
])("%s", ([text, expected]) => {
  const time = resetTimeOf(text!, AT);
  expect(time && new Date(time).toISOString()).toBe(expected);
});
