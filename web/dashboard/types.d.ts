/** The parts of the API's replies (chalicelib/schema) that the dashboard reads. */

import type { Children } from "../shared/dom.js";

// biome-ignore lint/suspicious/noExplicitAny: its shape is up to an item or an event, at run time
type Json = any;

export type Screen = {
  title: string;
  content: Children;
  /** Clients and agents change it, so it is read again when the reader comes back. */
  isLive?: boolean;
  /** It only says that Handin did not answer. */
  isOutage?: boolean;
};
export type Visit = { parts: string[]; query: URLSearchParams };

export type Person = { id: string; email: string; name: string; role: "owner" | "member" };
export type Me = Person & {
  account: { name: string; language: string; timezone: string };
  mail_leaves: boolean;
  now: string;
};

export type Actor = { type: string; name: string };
export type Note = { text: string; written_at: string; written_by: Actor };
export type Progress = { submitted: number; total: number };
export type Mail = { to: string; subject: string; text: string; html: string };
export type Folder = { id: string; name: string; intake_count: number };
export type Recipient = {
  email: string;
  name: string | null;
  bounced_at: string | null;
  opted_out_at: string | null;
  complained: boolean;
};

export type StoredFile = {
  url: string;
  filename: string;
  size: number;
  content_type: string;
  width?: number;
  height?: number;
  active_content?: boolean;
};

export type Definition = {
  key?: string;
  type: string;
  label: string;
  help?: string;
  required?: boolean;
  assignee?: string;
  options?: { value: string; label: string }[];
  pattern?: string | null;
  schema?: Record<string, Json> | null;
  proposed?: { value: string | string[]; rationale: string } | null;
  constraints?: Record<string, Json>;
};

export type Template = { slug: string; name: string; description: string; items: Definition[] };

export type Item = Required<Definition> & {
  status: "pending" | "submitted" | "needs_revision" | "approved";
  revision: number;
  submitted_at: string | null;
  submitted_by?: Actor;
  approve_at: string | null;
  value?: Json;
  waived?: boolean;
  note?: Note;
  held_note?: Note;
  message?: Note & { unavailable: boolean };
  secret_state?: "sealed" | "revealed" | "lost";
  revealed_at?: string;
  revealed_by?: Actor;
};

export type Listed = {
  intake_id: string;
  project_name: string;
  client_name: string;
  client_email: string;
  status: "draft" | "sent" | "in_progress" | "completed" | "archived";
  stalled: boolean;
  progress: Progress;
  created_at: string;
  due_date: string | null;
  folder_id: string | null;
};

export type Retention = { mode: "days" | "on_delivery"; days: number | null; anonymize: boolean };

export type Intake = Omit<Listed, "client_name" | "client_email"> & {
  client: { name: string; email: string; language: string; timezone: string; phone?: string };
  recipients: Recipient[];
  items: Item[];
  chases: unknown[];
  portal_url: string;
  sent_at: string | null;
  erased_at: string | null;
  client_last_seen: string | null;
  client_brief: string | null;
  owner_note: string | null;
  stall_reason?: string;
  next_reminder_at: string | null;
  no_reminder_reason?: string;
  chase_schedule: string;
  chase_interval: number;
  chase_interval_unit: string;
  chase_at_time: string | null;
  respect_quiet_hours: boolean;
  max_reminders: number | "unlimited";
  auto_approve_hours: number;
};

export type Need = {
  kind: string;
  intake_id: string;
  project_name: string;
  client_name: string;
  at: string | null;
  items: Item[];
  more_items: number;
  recipients: Recipient[];
  stall_reason?: string;
};

export type Happening = {
  seq: number;
  event: string;
  created_at: string;
  actor: Actor;
  [fact: string]: Json;
};

export type Account = {
  name: string;
  owner_email: string;
  language: string;
  timezone: string;
  branding: Record<"logo_url" | "accent_color" | "sender_name" | "reply_to", string | null>;
  privacy_url: string | null;
  chase_schedule: string;
  max_reminders: number | "unlimited";
  auto_approve_hours: number;
  retention: Retention | null;
  notices: Record<string, boolean>;
  hold_agent_notes: boolean;
};

export type Webhook = {
  id: string;
  url: string;
  events: string[];
  active: boolean;
  failing: boolean;
  last_error: string | null;
};

export type Delivery = {
  id: string;
  event: string;
  created_at: string;
  state: "pending" | "delivered" | "failed";
  next_attempt_at: string | null;
  attempts: { status: number | null; error: string | null }[];
};
