// Each question is marked once, and then shows its working.

const forms = [...document.forms];

// True or false, or undefined while there is no answer to mark.
function isRight(form) {
  const inputs = [...form.querySelectorAll("input")];
  const { answer, tolerance } = inputs[0].dataset;
  if (answer === undefined)
    return inputs.some((input) => input.checked) ? inputs.every((input) => input.checked === (input.value === "1")) : undefined;
  // A count may have its thousands set apart, and a probability a decimal comma.
  const typed = inputs[0].value.replace(/\s/g, "").replaceAll(",", +tolerance ? "." : "");
  const [top, bottom = 1, ...more] = typed.replace(/%$/, "/100").split("/").map((part) => (part ? Number(part) : NaN));
  return more.length || Number.isNaN(top / bottom) ? undefined : Math.abs(top / bottom - answer) <= +tolerance;
}

for (const form of forms)
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const [right, mark] = [isRight(form), form.querySelector(".mark")];
    const missing = form.querySelector("[data-answer]") ? "Type a number first." : "Choose an answer first.";
    mark.textContent = right === undefined ? missing : right ? "✓ Right." : "✗ Not right.";
    if (right === undefined) return;
    form.dataset.right = right;
    form.querySelector("fieldset").disabled = true;
    form.append(form.querySelector("template").content);
    const count = (...states) => forms.filter((each) => states.includes(each.dataset.right)).length;
    document.getElementById("score").textContent = `${count("true")} right of ${count("true", "false")} answered, out of ${forms.length}.`;
  });
