// The student's work, in the browser's local storage. Each field is plain text under its own key:
//
//   descent:FORMAT:PATH OF THE SITE:EXERCISE:FIELD
//
// So two tabs cannot undo each other's work on other exercises, two courses on one origin stay
// apart, and a page never touches a format that it does not know. The fields are:
//
//   code     the cell, as the student has it       essay    the text of a proof
//   status   the last verdict, such as RIGHT       checked  the code that got that verdict
//   hints    how many have been shown              lecture  the folder of the exercise's lecture
//   cell     the id of the cell that was answered, which changes when the exercise does

const FORMAT = 1;
const PREFIX = `descent:${FORMAT}:${new URL("..", import.meta.url).pathname}:`;
const unsaved = new Map(); // what the browser refused to keep

export const changes = new EventTarget(); // "here" for this tab's, and "elsewhere" for another's
export const isSaving = () => unsaved.size === 0;

export function read(name, field) {
  const key = `${PREFIX}${name}:${field}`;
  return unsaved.get(key) ?? orElse(() => localStorage.getItem(key), null);
}

export function write(name, fields) {
  for (const [field, value] of Object.entries(fields)) {
    unsaved.set(`${PREFIX}${name}:${field}`, String(value));
  }
  for (const [key, value] of unsaved) {
    orElse(() => {
      localStorage.setItem(key, value);
      unsaved.delete(key);
    });
  }
  changes.dispatchEvent(new Event("here"));
}

// The exercises of this lecture that have any work, whether or not this edition sets them.
export function answeredIn(lecture) {
  const keys = [...orElse(() => Object.keys(localStorage), []), ...unsaved.keys()];
  const ours = keys.filter(key => key.startsWith(PREFIX));
  const names = new Set(ours.map(key => key.slice(PREFIX.length).split(":")[0]));
  return [...names].filter(name => read(name, "lecture") === lecture).sort();
}

// Storage throws when it is full or turned off.
function orElse(use, otherwise) {
  try {
    return use();
  } catch {
    return otherwise;
  }
}

const changedElsewhere = () => changes.dispatchEvent(new Event("elsewhere"));
addEventListener("storage", changedElsewhere);
addEventListener("pageshow", changedElsewhere); // a page that Back restores has missed the events
