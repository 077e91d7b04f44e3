import * as z from 'zod';
import { colorScheme, pane, procedure, size } from './common.ts';

const viewport = z.object({
  /** A desktop may size a pane that nobody has controlled, a phone only while it is in control, a preview never. */
  role: z.enum(['desktop', 'phone', 'preview']),
  /** The cells that the view has room for, or null while it is hidden. */
  size: size.nullable(),
  scheme: colorScheme.optional(),
  /** Asks for changed rows, painted at this place of the client's screen, in place of the program's own bytes. */
  rows: z
    .object({
      left: z.int().min(0),
      top: z.int().min(0),
      /** Whether the client's cursor belongs in this view. If not, painting leaves the cursor where it was. */
      cursor: z.boolean(),
    })
    .optional(),
});
export type Viewport = z.output<typeof viewport>;

/** The client picks a view's id, so that it can take frames that arrive before the call returns. */
const view = z.int().min(0);

export const views = {
  open: procedure()({ view, pane, viewport }),
  update: procedure()({ view, viewport }),
  close: procedure()({ view }),
};
