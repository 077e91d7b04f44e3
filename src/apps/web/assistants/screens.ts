import './assistants.css';

export { AssistantList } from './List.tsx';
export { AssistantButtons, AssistantStages } from './Stages.tsx';
