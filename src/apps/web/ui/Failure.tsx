export function Failure({ children }: { children: string | null | undefined }) {
  return children ? (
    <p className="failure" role="alert" data-tone="failure">
      {children}
    </p>
  ) : null;
}
