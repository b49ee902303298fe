export const getElement = <ElementType extends HTMLElement>(id: string): ElementType =>
  document.getElementById(id) as ElementType;
