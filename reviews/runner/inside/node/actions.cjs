// The calls of Playwright's protocol that change a page, in a tester's words.
"use strict";

const ON_ELEMENT = {
  check: "Tick",
  click: "Press",
  dblclick: "Double-click",
  dispatchEvent: "Send an event to",
  dragAndDrop: "Drag",
  fill: "Fill in",
  hover: "Point at",
  keyboardInsertText: "Type in",
  keyboardType: "Type in",
  selectOption: "Choose in",
  setInputFiles: "Choose a file for",
  tap: "Tap",
  type: "Type in",
  uncheck: "Untick",
};
const ON_PAGE = {
  goBack: "Go back",
  goForward: "Go forward",
  goto: "",
  mouseClick: "Click on the page",
  reload: "Reload",
  touchscreenTap: "Tap on the page",
};
const KEY = /^(?:press|keyboardPress)$/;
const CHARACTER = /^(?:Shift\+)?(?:.|Key.|Digit.)$/u;

const needsElement = (method) => Object.hasOwn(ON_ELEMENT, method) || KEY.test(method);
const isAction = ({ method, params }) => (needsElement(method) || Object.hasOwn(ON_PAGE, method)) && !params?.trial;

// A character that goes into a field may be part of a password.
function inWords({ method, params }, { name, isField }) {
  const element = name ? `"${name}"` : isField ? "a field" : "an element";
  if (!KEY.test(method)) return ON_PAGE[method] ?? `${ON_ELEMENT[method]} ${element}`;
  if (CHARACTER.test(params.key) && (isField ?? method === "press")) return `Type in ${element}`;
  return `Press the key ${params.key}${isField ? ` in ${element}` : ""}`;
}

module.exports = { inWords, isAction, needsElement };
