// Asking the server. Whatever goes wrong becomes an Error whose message can be shown.
// If it is a question, each of its `answers` has a `meaning`, and the `inputs` that say so.

export async function ask(name, question) {
  const options = question && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(question),
  };
  let answer;
  try {
    answer = await (await fetch(`/api/${name}`, options)).json();
  } catch {
    throw new Error("The server gave no answer. Is `clew play` still running?");
  }
  if (answer.error) throw Object.assign(new Error(answer.error), { answers: answer.answers });
  return answer;
}

const scripts = await ask("scripts");

/** Load the default export of a script such as "graph.board", or nothing if there is no such script. */
export const script = async (name) => scripts[name] && (await import(`/${scripts[name]}`)).default;

/** Wrap `work` so that calls never overlap. Of those made while one runs, only the last is carried out. */
export function latestOnly(work) {
  let [running, wanted] = [false, false];
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await work(() => wanted);
      }
    } finally {
      running = false;
    }
  };
}
