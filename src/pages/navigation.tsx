type Props = {
  name: string;
  who: string;
  signOut: string;
  /** Under each heading, each link's label by its address. */
  groups: Record<string, Record<string, string>>;
  path: string;
};

export function Navigation({ name, who, signOut, groups, path }: Props) {
  const [current] = Object.values(groups)
    .flatMap(Object.keys)
    .filter((href) => path.startsWith(href))
    .sort((a, b) => b.length - a.length);
  return (
    <>
      <header>
        <a class="skip" href="#main">
          Skip to the content
        </a>
        <strong>{name}</strong>
        <small>{who}</small>
        <form method="post" action={signOut}>
          <button type="submit">Sign out</button>
        </form>
      </header>
      <nav>
        {Object.entries(groups).map(([heading, links]) => (
          <>
            <p>{heading}</p>
            <ul aria-label={heading}>
              {Object.entries(links).map(([href, label]) => (
                <li>
                  <a href={href} aria-current={href === current ? "page" : undefined}>
                    {label}
                  </a>
                </li>
              ))}
            </ul>
          </>
        ))}
      </nav>
    </>
  );
}
