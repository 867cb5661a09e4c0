import { config } from "zod";

// The content security policy forbids eval, which zod tries as each schema is made. So this loads first.
config({ jitless: true });
