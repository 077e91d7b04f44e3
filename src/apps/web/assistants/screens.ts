import './assistants.css';

export { AssistantAreas, AssistantButtons } from './AssistantAreas.tsx';
export { AssistantList } from './List.tsx';
