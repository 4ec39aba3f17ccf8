//! The tree of the living lineages, in Newick format.

use crate::Ecosystem;

enum Token {
    Open(usize),
    Close(usize),
    Comma,
}

impl Ecosystem {
    /// Returns the tree of the living lineages, with branch lengths in steps.
    ///
    /// A leaf is a living lineage at the current step, named `ID-RULE`. An inner node is a mutation,
    /// at which a child splits from its parent's lineage, or the root, at step 0. So every leaf is
    /// at the same depth. An extinct ecosystem is the empty tree, `;`.
    pub fn format_newick(&self) -> String {
        let nodes = self.build_phylogeny();
        let root = nodes.len() - 1;
        // A tree may be deeper than the call stack allows.
        let (mut text, mut stack) = (String::new(), vec![Token::Open(root)]);
        while let Some(token) = stack.pop() {
            match token {
                Token::Comma => text.push(','),
                Token::Open(index) => {
                    stack.push(Token::Close(index));
                    for (order, &child) in nodes[index].children.iter().rev().enumerate() {
                        stack.extend((order > 0).then_some(Token::Comma));
                        stack.push(Token::Open(child));
                    }
                    text.extend((!nodes[index].children.is_empty()).then_some('('));
                }
                Token::Close(index) => {
                    let Node { children, label, step, parent_step } = &nodes[index];
                    text.extend((!children.is_empty()).then_some(')'));
                    text += label;
                    if index != root {
                        text += &format!(":{}", step - parent_step);
                    }
                }
            }
        }
        text + ";"
    }

    /// Returns the nodes of that tree, with the root last.
    fn build_phylogeny(&self) -> Vec<Node> {
        let genealogy = self.get_pruned_genealogy();
        let (lineages, mut nodes) = (&genealogy.lineages, Vec::new());
        // For each lineage, the subtree of its descendants after the steps visited so far.
        let mut subtrees = Vec::from_iter(lineages.iter().map(|lineage| {
            // An underscore outside quotes would be read as a space.
            let label = format!("{}-{}", lineage.id, lineage.genome);
            let label = if label.contains('_') { format!("'{label}'") } else { label };
            (lineage.count > 0).then(|| add_node(&mut nodes, Vec::new(), label, self.get_step()))
        }));
        let mut founders = Vec::new();
        let mut splits = Vec::from_iter(genealogy.list_parent_indices().into_iter().enumerate());
        splits.sort_by_key(|&(index, _)| lineages[index].split_step);
        for (index, parent) in splits.into_iter().rev() {
            let Some(subtree) = subtrees[index] else { continue };
            let Some(parent) = parent else {
                founders.push(subtree);
                continue;
            };
            subtrees[parent] = Some(subtrees[parent].map_or(subtree, |other| {
                add_node(
                    &mut nodes,
                    vec![other, subtree],
                    String::new(),
                    lineages[index].split_step,
                )
            }));
        }
        founders.reverse();
        add_node(&mut nodes, founders, String::new(), 0);
        nodes
    }
}

struct Node {
    children: Vec<usize>,
    label: String,
    step: u64,
    parent_step: u64,
}

fn add_node(nodes: &mut Vec<Node>, children: Vec<usize>, label: String, step: u64) -> usize {
    children.iter().for_each(|&child| nodes[child].parent_step = step);
    nodes.push(Node { children, label, step, parent_step: 0 });
    nodes.len() - 1
}
