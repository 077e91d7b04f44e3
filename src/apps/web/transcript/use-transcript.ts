import { useEffect, useState } from 'react';
import { type Subject, Transcript, type TranscriptState } from '../../../client/transcript.ts';
import { useDevice, useHostSession } from '../app/context.ts';

export interface TranscriptReading extends TranscriptState {
  transcript: Transcript;
}

/** Follows a subject for the life of a component, which needs a new `key` for another. Null until it has loaded. */
export function useTranscript(subject: Subject): TranscriptReading | null {
  const { api } = useHostSession().client;
  const [first] = useState(subject);
  const [reading, setReading] = useState<TranscriptReading | null>(null);
  useEffect(() => {
    const transcript = new Transcript(api, first);
    transcript.subscribe(() => setReading({ ...transcript.getSnapshot(), transcript }));
    return () => transcript.close();
  }, [api, first]);
  const transcript = reading?.transcript;
  const visible = useDevice(({ visible }) => visible);
  useEffect(() => (visible ? undefined : transcript?.pause()), [transcript, visible]);
  return reading;
}
