/** The server words its refusals in English and for agents. These are the ones people meet. */

import { t } from "./text.js";

/** @type {Record<string, string>} By error code. */
export const REFUSALS = {
  offline: t("Handin cannot be reached. Check your connection and try again."),
  unavailable: t("Handin is busy. Try again in a moment."),
  internal_error: t("Something went wrong in Handin. The fault was logged."),
  unauthorized: t("Your sign-in has ended. Sign in again in another tab, then try again here."),
  item_changed: t("This changed while you were looking at it. Please read it again."),
  no_held_note: t("Someone has already sent or dropped this note."),
  already_revealed: t("This secret has already been revealed."),
  secret_lost: t("Lost when a backup was restored, since backups hold no secrets."),
  intake_archived: t("This intake is archived and can no longer change."),
  intake_deleted: t("This intake was deleted."),
  intake_not_found: t("There is no such intake in this account."),
  folder_exists: t("There is already a folder of this name."),
  nothing_to_chase: t("Nothing is missing that a reminder could ask for."),
  nobody_to_chase: t("No recipient can be mailed. Add another address first."),
  address_taken: t("Someone already signs in with this address."),
  already_in_team: t("This person is already in the team."),
  already_sent: t("The invitation was already sent."),
  item_answered: t("This item has been handed in meanwhile."),
  last_item: t("An intake needs at least one item. Archive it instead."),
  webhook_off: t("This webhook is switched off. Switch it on first."),
};

/** @type {[RegExp, string][]} A wrong field has no code, so its message tells them apart. */
const FAULTS = [
  [/accents before the @/, t("Mail cannot go to an address with accents before the @.")],
  [/@-sign|^The email address/, t("Enter a full address, such as name@example.com.")],
  [/^String should have at least 1 /, t("Fill this in.")],
  [/^List should have at least 1 /, t("At least one is needed.")],
  [/^Use a colour/, t("Use a colour such as #1A7F5C.")],
  [/^Use a full address/, t("Use a full address that starts with https://.")],
  [/^Use a year/, t("Use a year from 2000 to 2200.")],
  [
    /^Webhooks go only/,
    t("Use a public https:// address. Only the operator can allow a private network."),
  ],
  [/is not between 5 minutes/, t("Choose between 5 minutes and 90 days.")],
  [/not your present password/, t("This is not your present password.")],
  [/^An owner item cannot/, t("Files and passwords can be asked only of the client.")],
  [/is not a format/, t("List file extensions, such as svg, png, pdf.")],
];

/** @param {string} message */
export const plainFault = (message) =>
  FAULTS.find(([pattern]) => pattern.test(message))?.[1] ?? message;
